"""The conservator's application, which notebook 15 opens."""

from texture_lib.app.workbench.workbench import Workbench

__all__ = ["Workbench"]
