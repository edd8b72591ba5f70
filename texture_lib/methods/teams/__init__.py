"""The other teams' methods (§2.2), and the everyday baseline."""

from texture_lib.methods.base import Method

METHODS: dict[str, Method] = {}
