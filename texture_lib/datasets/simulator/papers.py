"""Recipes for kinds of paper. They are our inventions: no maker's product was measured."""

from dataclasses import dataclass

import numpy as np

from texture_lib.datasets.simulator.camera import Imager, photograph
from texture_lib.datasets.simulator.light import Finish
from texture_lib.datasets.simulator.surface import Surface, height_field


@dataclass(frozen=True)
class Paper:
    """A relief and a finish."""

    surface: Surface
    finish: Finish

    def photograph(
        self, shape: tuple[int, int] = (288, 384), imager: Imager | None = None, seed: int = 0
    ) -> np.ndarray:
        """A photograph of one area of this paper; another seed is another area."""
        return photograph(height_field(self.surface, shape, seed), imager, self.finish, seed)


_COATED = Finish(gloss=0.8, translucency=0.6, spread=35)
_MATTE = Finish(gloss=0.08, translucency=0.55, spread=45, mottle=0.01)

PAPERS = {
    "glossy": Paper(Surface(grain=0.35, grain_size=12, felt=0.8, felt_size=90, specks=1.5), _COATED),
    "baryta": Paper(Surface(grain=0.7, grain_size=16, felt=2.5, felt_size=60, fibres=0.3, specks=5), _COATED),
    "lustre": Paper(Surface(grain=0.5, felt=1, pebbles=2.2, pebble_size=190, specks=2), _COATED),
    "matte": Paper(Surface(grain=1.5, felt=3, felt_size=60, fibres=0.8, specks=6), _MATTE),
    "rag": Paper(Surface(grain=1.6, grain_size=18, felt=6, felt_size=90, fibres=1.6, specks=3), _MATTE),
    "watercolour": Paper(
        Surface(grain=1.8, grain_size=18, felt=15, felt_size=130, fibres=1.8, specks=3, stretch=1.3), _MATTE
    ),
    "canvas": Paper(Surface(grain=1.5, felt=4, felt_size=80, weave=60, weave_pitch=560, specks=4), _MATTE),
    "honeycomb": Paper(Surface(grain=0.8, felt=2, fibres=0.5, honeycomb=20, specks=1), _MATTE),
}
