"""Whether a confidence means what it says."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from texture_lib.library.answers import ACCEPT_FROM
from texture_lib.plots.style import COLOURS, figure, literal

EDGES = np.linspace(0, 1, 6)


def reliability(answers: Mapping[str, pd.DataFrame]) -> Figure:
    """From ``open_set`` tables: how often the best match was right at each confidence, and the trade-off."""
    fig, (left, right) = figure(1, 2, 3.6)
    left.plot([0, 1], [0, 1], ":", color=COLOURS["context"], label="perfectly calibrated")
    for name, table in answers.items():
        bins = table.groupby(np.digitize(table["confidence"], EDGES[1:-1]))[["confidence", "right"]].mean()
        (line,) = left.plot(bins["confidence"], bins["right"], "o-", label=literal(name))
        ranked = table.sort_values("confidence", ascending=False)
        false = 100 * (~ranked["present"]).cumsum() / max(1, (~ranked["present"]).sum())
        true = 100 * ranked["right"].cumsum() / max(1, ranked["present"].sum())
        accepted = [max(0, int((ranked["confidence"] >= ACCEPT_FROM).sum()) - 1)]
        right.plot(false, true, "-o", markevery=accepted, ms=7, color=line.get_color())
    left.set(title="Reliability", xlabel="confidence of the best match", ylabel="share that were right")
    right.set(title="Every threshold; a dot marks the one in use", xlim=(0, 100), ylim=(0, 100))
    right.set(xlabel="absent papers accepted (%)", ylabel="present papers accepted and right (%)")
    left.legend()
    return fig
