"""How close is convincing? The references answer that by themselves.

A gap is log(1 − similarity), so a difference of gaps is a ratio of distances. Two kinds are known
without any query: from a reference to retakes of it, and to the nearest other paper.
"""

import numpy as np

#: A match is 1.7 times closer than references usually are to their nearest other paper.
LEAD = np.log(1.7)
#: However unlike each other the references are, a match is at most three times as far off as a retake,
#: and never past the widest gap.
SLACK, WIDEST = np.log(3), np.log(0.35)
#: A second paper ties with the best if it is at most this many times further off.
TIE = np.log(1.5)
#: The odds change e-fold over this much gap.
SOFTNESS = 0.15
#: Until the references say otherwise, another paper is this much further off than a retake.
#: The guess counts as two references.
EXPECTED = np.log([1.9, 1.9])


def gaps(similarities: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(1 - similarities, 1e-4))


def limits(own: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each reference, the gap at which a query is as likely to be its paper as not.

    ``own`` is each reference's mean gap to its retakes. ``others`` has a row for each of some references:
    its gaps to all references, infinite for its own paper.
    """
    usual = own.mean()
    # A reference that is closer than a retake is taken for the same paper, entered twice.
    nearest = np.where(others > usual, others, np.inf).min(axis=1)
    rival = np.median([*nearest[np.isfinite(nearest)], *(usual + EXPECTED)])
    # A paper that varies more is given more room; half as much, as a few retakes measure that roughly.
    return np.minimum(min(rival - LEAD, usual + SLACK) + (own - usual) / 2, WIDEST)


def chances(gap: np.ndarray, limit: np.ndarray) -> np.ndarray:
    """One half at the limit, and more the closer."""
    # The logistic function; importing scipy.special for it would be a sixth of a command's time.
    return np.exp(-np.logaddexp(0, (gap - limit) / SOFTNESS))


def confidences(scores: np.ndarray, gap: np.ndarray, own: np.ndarray, limit: np.ndarray) -> np.ndarray:
    """For one query, each reference's chance. It never rises down the ranking."""
    order = np.argsort(-scores, kind="stable")
    best = order[0]
    # A paper that is as close as its own retakes stays in the tie, however close the best one is.
    tied_up_to = np.maximum(gap[best] + TIE, own)
    limit = np.where(np.arange(len(gap)) == best, limit, np.minimum(limit, tied_up_to))
    found = np.empty(len(gap))
    found[order] = np.minimum.accumulate(chances(gap, limit)[order])
    return found
