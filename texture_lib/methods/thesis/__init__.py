"""The thesis's eigentexture methods: the eleven of §3.7, and the three distances of §3.3."""

from texture_lib.methods.base import Method
from texture_lib.methods.thesis.dictionary import Dictionary, Eigentextures
from texture_lib.methods.thesis.direct import Assembled, Direct, Minkowski
from texture_lib.methods.thesis.elections import OptimizedVote, Vote, Voting

__all__ = [
    "ELEVEN",
    "METHODS",
    "Assembled",
    "Dictionary",
    "Direct",
    "Eigentextures",
    "Minkowski",
    "OptimizedVote",
    "Vote",
    "Voting",
]

_SIMILARITIES = ("eros", "pca", "cosine")

ELEVEN: dict[str, Method] = {
    **{name: Direct(similarity=name) for name in _SIMILARITIES},
    "vote": Vote(),
    **{f"vote-{name}": Vote(similarity=name) for name in _SIMILARITIES},
    "opt-vote": OptimizedVote(),
    **{f"opt-vote-{name}": OptimizedVote(similarity=name) for name in _SIMILARITIES},
}

METHODS: dict[str, Method] = {
    **ELEVEN,
    "minkowski": Minkowski(),
    "assembled": Assembled(),
    "yang": Assembled(p=1.0),
}
