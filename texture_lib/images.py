"""Files to arrays."""

import os

import numpy as np

LUMA = np.array([0.2126, 0.7152, 0.0722], dtype=np.float32)  # Rec. 709


def read_image(path: str | os.PathLike[str]) -> np.ndarray:
    """The picture as float32 in 0..1, shaped (H, W) or (H, W, 3)."""
    import OpenImageIO as oiio

    file = oiio.ImageInput.open(os.fspath(path))
    if file is None:
        raise ValueError(f"{path}: {oiio.geterror()}")
    pixels = np.asarray(file.read_image("float"))
    file.close()
    return pixels[..., :3] if pixels.shape[2] >= 3 else pixels[..., 0]


def to_grey(image: np.ndarray) -> np.ndarray:
    """Luma of a colour image; a grey one is returned as it is."""
    return image @ LUMA if image.ndim == 3 else image


def with_colour(image: np.ndarray, colour: bool) -> np.ndarray:
    """The image as (H, W, 3) if ``colour``, else as (H, W)."""
    if not colour:
        return to_grey(image)
    return image if image.ndim == 3 else np.repeat(image[..., None], 3, axis=2)
