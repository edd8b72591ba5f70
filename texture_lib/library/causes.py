"""Why a print was not matched, and what to try."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from texture_lib.methods.base import Assessment
from texture_lib.methods.fitted import Fitted
from texture_lib.photographs.capture import sharpness
from texture_lib.photographs.comparable import Comparable
from texture_lib.photographs.photograph import Photograph
from texture_lib.photographs.pixels import central_crop, to_grey

ABSENT = "its paper is probably not among the references; try a second area, or another collection"
FILTERED = "a reference that the filters hide does match; widen the filters"
IN_THE_WAY = "a picture or other marks are in the way; select or photograph a margin or an even highlight"
TOO_LITTLE = f"too little clean area is left, as {IN_THE_WAY}"
SMALL = "too small an area; photograph or select a larger one"
BLURRED = "the photograph is blurred; refocus, and keep the print flat and the camera still"
COARSER = "another magnification, coarser than that of the references; photograph at theirs"
SOFTER = (
    "the photograph may be blurred, as it is softer than the closest reference; refocus, "
    "and if it is sharp, its paper is probably not among the references"
)

#: Under this share of clean pixels, what was left out is the likeliest cause.
MOSTLY_CLEAN = 0.75
#: Neighbouring eighths of a sheet differ in brightness by less than this logarithm; of a picture, by more.
PATCHY = 0.15
#: Under this share of the closest reference's sharpness, a photograph may be blurred.
SOFT = 0.65
#: Another magnification is tried on a central square of this many pixels.
TRIED_SIDE = 768


def disagreement(seen: Sequence[Comparable], papers: Sequence[Sequence[str]]) -> str:
    """What each of a print's photographs matches alone."""
    views = [" or ".join(each) or "no reference" for each in papers]
    parts = (f"{each.photograph.name} matches {view}" for each, view in zip(seen, views, strict=True))
    return f"the photographs disagree: {', '.join(parts)}; check that all show one print"


def likely_cause(
    fitted: Fitted,
    seen: Comparable,
    found: Assessment,
    best: int,
    best_sharpness: float,
    warnings: Sequence[str],
    accept_from: float,
) -> str:
    """The first that applies of: marks, a small area, another magnification, blur, a picture, absence."""
    if not seen.usable:
        return TOO_LITTLE
    if any(each.startswith("small") for each in warnings):
        return SMALL
    factor = 1.0 if found.magnifications is None else float(found.magnifications[best])
    if factor != 1:
        # A stranger may resemble a reference best at some other magnification; only a real match counts.
        scale = fitted.sampling.um_per_pixel or 1.0
        again = replace(fitted, sampling=fitted.sampling._replace(um_per_pixel=scale)).ready(fitted.model)
        query = Photograph(
            central_crop(seen.pixels, TRIED_SIDE), seen.photograph.name, um_per_pixel=scale / factor
        )
        confidences = again.assess(again.comparable(query))[0].confidences
        if confidences is not None and confidences[best] >= accept_from:
            return (
                f"another magnification: the texture seems {factor:.1f} times a reference's size; "
                "check the scale of both, or photograph at the references' magnification"
            )
    for warning, cause in (("coarser", COARSER), ("out of focus", BLURRED)):
        if any(each.startswith(warning) for each in warnings):
            return cause
    if (seen.clean is not None and np.mean(seen.clean) < MOSTLY_CLEAN) or _patchiness(seen.masked) > PATCHY:
        return IN_THE_WAY
    return SOFTER if sharpness(seen.pixels) < SOFT * best_sharpness else ABSENT


def _patchiness(image: np.ndarray) -> float:
    """The r.m.s. step in log brightness between neighbouring blocks, in an 8 × 8 grid."""
    step = max(1, min(image.shape[:2]) // 256)
    grey = to_grey(image[::step, ::step]).astype(np.float32)
    grey = np.where(np.isnan(grey), np.nanmean(grey), grey)
    blocks = np.log(np.asarray(Image.fromarray(grey).resize((8, 8), Image.Resampling.BOX)).clip(1e-3))
    return float(np.sqrt(np.mean(np.square([np.diff(blocks), np.diff(blocks.T)]))))
