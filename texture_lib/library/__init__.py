"""Reference libraries: describing, matching, and keeping them in a file."""

from texture_lib.library.answers import Answer
from texture_lib.library.library import Library, UnusableImages
from texture_lib.library.query import Query

__all__ = ["Answer", "Library", "Query", "UnusableImages"]
