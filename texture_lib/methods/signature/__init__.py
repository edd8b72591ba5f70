"""Our own methods."""

from texture_lib.methods.base import Method

METHODS: dict[str, Method] = {}
