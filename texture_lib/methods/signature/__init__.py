"""Our own methods."""

from texture_lib.methods.base import Method
from texture_lib.methods.signature.deep import DeepSignature
from texture_lib.methods.signature.method import Signature

__all__ = ["DeepSignature", "Signature"]

METHODS: dict[str, Method] = {"signature": Signature(), "signature-deep": DeepSignature()}
