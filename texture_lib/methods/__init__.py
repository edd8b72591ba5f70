"""Every method, by name."""

from texture_lib.methods import signature, teams, thesis
from texture_lib.methods.base import Method

__all__ = ["METHODS", "RECOMMENDED", "Method", "resolve"]

METHODS: dict[str, Method] = {**thesis.METHODS, **teams.METHODS, **signature.METHODS}
RECOMMENDED = "signature"


def resolve(method: str | Method | None) -> Method:
    """The method that a name stands for; None is the recommended one."""
    if method is None:
        method = RECOMMENDED
    if not isinstance(method, str):
        return method
    if method not in METHODS:
        raise ValueError(f"unknown method {method!r}; choose from {', '.join(METHODS)}")
    return METHODS[method]
