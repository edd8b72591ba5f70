"""Eq. 3.1 without a full SVD: only the leading vectors are sought."""

import numpy as np
from numpy.typing import ArrayLike

from texture_lib.core.eigentextures import Eigentexture
from texture_lib.core.precision import NEGLIGIBLE, as_floats

#: Up to this many patches, their own Gram matrix is the quickest way to the vectors.
FEW_PATCHES = 256
#: The search stops when every vector v has ‖AAᵀv − σ²v‖ under this share of σ².
CONVERGED = 0.02
#: A float32 Gram matrix saves time on patches of this many numbers.
LONG_PATCH = 1000
#: It is exact enough if `rank` other patches leave this share of a patch's detail unexplained.
UNEXPLAINED = 5e-4


def eigentexture(patches: ArrayLike, rank: int = 30) -> Eigentexture:
    """Eq. 3.1: the leading columns of U in A = U Σ Vᵀ, where each column of A is a patch.

    It agrees with the full SVD of :func:`texture_lib.core.eigentexture` at a small part of the cost.

    Parameters
    ----------
    patches : array, (N, d)
        Aᵀ: one patch a row.
    rank : int
        n_U, how many vectors to keep.

    Returns
    -------
    Eigentexture
        The basis, (d, rank), and the singular values, in the precision of the patches.

    Examples
    --------
    >>> eigentexture([[3, 0, 0], [0, 2, 0]], rank=3).values
    array([3., 2., 0.])
    """
    patches = as_floats(patches)
    if patches.ndim != 2 or not patches.size or rank < 1:
        raise ValueError(f"expected a (count, d) matrix and a positive rank, got {patches.shape} and {rank}")
    bases, values = eigentextures(patches[None], rank)
    return Eigentexture(bases[0], values[0])


def eigentextures(stack: np.ndarray, rank: int) -> Eigentexture:
    """:func:`eigentexture` for each of V sets of patches, (V, count, d): bases (V, d, rank) and values."""
    few = stack.shape[1] <= FEW_PATCHES
    found = _by_gram(stack, rank) if few else np.stack([_by_krylov(each, rank) for each in stack])

    lengths = np.sqrt(np.vecdot(found, found))
    kept = lengths > NEGLIGIBLE * lengths[:, :1]
    vectors = np.zeros((len(stack), rank, stack.shape[2]), stack.dtype)
    values = np.zeros((len(stack), rank), stack.dtype)
    values[:, : kept.shape[1]] = lengths * kept
    np.multiply(found, 1 / np.where(kept, lengths, np.inf)[..., None], out=vectors[:, : kept.shape[1]])
    return Eigentexture(vectors.mT, values)


def _leading(gram: np.ndarray, rank: int) -> tuple[np.ndarray, np.ndarray]:
    """The largest eigenvalues of a Gram matrix, or of each in a stack, and their vectors as rows."""
    if not np.isfinite(np.linalg.trace(gram)).all():
        raise ValueError("the patches hold NaN or infinite values")
    squares, vectors = np.linalg.eigh(gram)
    largest = slice(None, -rank - 1, -1)
    return squares[..., largest].clip(0), vectors.mT[..., largest, :].copy()


def _by_gram(stack: np.ndarray, rank: int) -> np.ndarray:
    """Rows σ_k u_k = A v_k, with v_k from the small matrix AᵀA."""
    quick = _float32_suffices(stack, rank)
    if quick.all():
        return _by_float32_gram(stack, rank)
    if not quick.any():
        exact = stack.astype(np.float64, copy=False)
        return (_leading(exact @ exact.mT, rank)[1] @ exact).astype(stack.dtype, copy=False)
    found = np.empty((len(stack), rank, stack.shape[2]), stack.dtype)
    found[quick], found[~quick] = _by_gram(stack[quick], rank), _by_gram(stack[~quick], rank)
    return found


def _float32_suffices(stack: np.ndarray, rank: int) -> np.ndarray:
    """For each set of patches. In a smooth image's, squaring would lose the last vectors to rounding."""
    count, length = stack.shape[1:]
    # The sample below takes a seventh of each patch, and must be well longer than `rank`.
    if stack.dtype != np.float32 or length < max(LONG_PATCH, 16 * rank) or count < rank + 2:
        return np.zeros(len(stack), bool)
    sample = stack[:, : rank + 2, ::7].astype(np.float64)
    # Column k of R is patch k in terms of the earlier ones, of which the first stands for brightness.
    squares = np.linalg.qr(sample.mT, "r")[:, 1:] ** 2
    return squares[:, -1, -1] > UNEXPLAINED * squares.sum(axis=1).mean(axis=1)


def _by_float32_gram(stack: np.ndarray, rank: int) -> np.ndarray:
    """:func:`_by_gram` with the large products, which are those of the detail, in float32.

    For patches b mᵀ + D, the Gram matrix is D Dᵀ + X + Xᵀ, where X = b (D m + ½ ‖m‖² b)ᵀ is in float64.
    """
    mean, brightness, detail = _split(stack)
    half_square = np.vecdot(mean, mean, dtype=np.float64)[:, None] / 2
    cross = _outer(brightness, np.matvec(detail, mean) + half_square * brightness)
    mix = _leading(detail @ detail.mT + cross + cross.mT, rank)[1]
    found = mix.astype(np.float32) @ detail
    found += _outer(np.matvec(mix, brightness).astype(np.float32), mean)
    return found


def _split(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The unit mean patch, brightness and detail in: patches = brightness ⊗ mean + detail.

    Brightness is hundreds of times the texture and would drown it in float32, so it is carried apart.
    """
    mean = np.ones(patches.shape[-2], patches.dtype) @ patches
    mean[..., 0] += ~mean.any(axis=-1)  # any direction will do for a black image
    mean /= np.sqrt(np.vecdot(mean, mean, keepdims=True))
    brightness = np.matvec(patches, mean)
    detail = _outer(brightness, mean)
    return mean, brightness, np.subtract(patches, detail, out=detail)


def _outer(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("...i,...j->...ij", a, b)


def _by_krylov(patches: np.ndarray, rank: int) -> np.ndarray:
    """Rows σ_k u_k, sought in a space that grows by a block of directions each time AAᵀ is applied."""
    count, length = patches.shape
    dtype = patches.dtype
    mean, brightness, detail = _split(patches)

    space = mean[None] / np.linalg.norm(mean.astype(np.float64))
    coordinates = (space @ mean)[:, None] * brightness + detail @ mean  # of each patch, in the space
    gram = coordinates @ coordinates.T
    start = np.random.default_rng(0).standard_normal((rank + 1, count)).astype(dtype)
    block = np.vstack([brightness, start]) @ detail
    squares, mix = _leading(gram, rank)

    while len(space) < length:
        new = _orthonormal(block[: length - len(space)], space)
        latest = new.astype(dtype) @ detail.T
        space, coordinates = np.vstack([space, new]), np.vstack([coordinates, latest])
        border = coordinates @ coordinates[-len(new) :].T
        gram = np.block([[gram, border[: len(gram)]], [border.T]])
        squares, mix = _leading(gram, rank)

        block = latest @ detail
        block = block - (block @ space.T) @ space
        errors = np.linalg.norm(mix[:, -len(new) :] @ block, axis=1)
        if np.all(errors <= CONVERGED * squares + NEGLIGIBLE**2 * squares[0]):
            break
    return np.sqrt(squares)[:, None] * (mix @ space)


def _orthonormal(block: np.ndarray, space: np.ndarray) -> np.ndarray:
    """Orthonormal rows that, with the space, span the block. A block that lacks rank needs two passes."""
    overlap = block @ space.T
    for _ in range(2):
        block = np.linalg.qr((block - overlap @ space).T)[0].T
        overlap = block @ space.T
        if np.abs(overlap).max() < NEGLIGIBLE**2:
            break
    return block
