"""Figures and widgets for the lessons."""

from texture_lib.plots.lesson import Lesson
from texture_lib.plots.style import COLOURS, figure, show_images, show_matrix
from texture_lib.plots.widgets import choice, explore, slider

__all__ = ["COLOURS", "Lesson", "choice", "explore", "figure", "show_images", "show_matrix", "slider"]
