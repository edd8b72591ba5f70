"""`signature`: texture statistics, compared by a metric that the references teach."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from texture_lib.datasets.collection import label_codes
from texture_lib.methods.base import Assessment, Method
from texture_lib.methods.signature import calibration, metric, pyramid, variants
from texture_lib.methods.signature.calibration import Evidence
from texture_lib.methods.signature.flatten import LARGEST_SIDE, flattened, grain
from texture_lib.methods.signature.retakes import retakes
from texture_lib.parallel import one_blas_thread, side_by_side

#: What is measured of an image. Statistics are (5, levels, D): of the whole, and then of its quarters.
Measured = dict[str, np.ndarray]

#: Retakes that the metric never sees, so that they show how close an unseen photograph comes.
HELD_OUT = 3
#: The share by which each variance is raised, on a level of 128 pixels or more.
RIDGE = 0.15
#: The references whose variants are tried on a query, and those that are compared with all at a time.
SHORTLIST, AT_ONCE = 12, 64
#: One photograph of several counts for no more than these log odds, against and for.
MOST_SAY = (-5.0, 4.0)
#: Other scores overrule the plain ones only if their best is accepted, and leads by these log odds.
OVERRULING_LEAD = 1.0


@dataclass(frozen=True)
class Signature(Method):
    r"""The recommended method: statistics of the texture at several scales, and a confidence.

    With :math:`x` and :math:`z` the statistics of a query and of a reference, less the references' mean,

    .. math:: \text{score} = \max_v \; \cos(W^T x,\, W^T z_v) - \text{zoom\_cost} \cdot v^2

    where :math:`v` is the magnification in half-octaves, and :math:`W` whitens the differences that one
    paper shows. Pixels may be NaN. docs/signature.md explains each step, and the confidence.

    Parameters
    ----------
    retakes : int
        Changed copies of each reference that the metric learns from.
    zoom_cost : float
        What a match loses at √2 times the magnification; four times this at 2.
    """

    retakes: int = 6
    zoom_cost: float = 0.02

    fitted_once = True
    transductive = True
    uses_colour = False
    clean_area_only = True
    largest_side = LARGEST_SIDE

    def __post_init__(self) -> None:
        if not isinstance(self.retakes, int | np.integer) or self.retakes < 1:
            raise ValueError(f"retakes must be a whole number from 1, not {self.retakes!r}")
        if not 0 <= self.zoom_cost < np.inf:
            raise ValueError(f"zoom_cost must be a number from 0, not {self.zoom_cost!r}")

    def describe(self, image: np.ndarray, rng: np.random.Generator) -> Any:
        return self._describe(image, rng)[0]

    def fit(self, descriptions: Sequence[Any], labels: Sequence[Any], rng: np.random.Generator) -> Any:
        papers = label_codes(labels)
        papers = np.where(papers < 0, len(papers) + np.arange(len(papers)), papers)
        model = {
            "papers": papers,
            "sides": np.array([each["side"] for each in descriptions]),
            "spaces": self._spaces(descriptions, papers),
            "variants": np.stack([variants.variants_of(each) for each in descriptions]),
        }
        if all("grain" in each for each in descriptions):  # format 1 has none
            model["grain"] = _grain_space(descriptions)
        return model

    def score(self, image: np.ndarray, model: Any, rng: np.random.Generator) -> np.ndarray:
        return self.assess(image, model, rng)[0]

    def assess(self, image: np.ndarray, model: Any, rng: np.random.Generator) -> Any:
        return self.assess_measured([self.measure(image)], model)[:2]

    @one_blas_thread()
    def measure(self, image: np.ndarray) -> Measured:
        """A query's statistics. This is the costly step, and it needs no references.

        Parameters
        ----------
        image : (H, W) or (H, W, 3) array
            NaN where it is not texture.

        Returns
        -------
        dict
            The statistics of its ``levels`` and ``grain``, its ``blockiness``, and its shorter ``side``.
        """
        shrunk, fine = side_by_side(
            lambda: pyramid.octaves([flattened(image)]), lambda: _measure_grain(image)
        )
        grey = shrunk[0][0]
        return {
            "levels": pyramid.measure_octaves(shrunk)[:, 0],
            "grain": fine,
            "blockiness": np.array(variants.blockiness(grey)),
            "side": np.array(min(grey.shape)),
        }

    @one_blas_thread()
    def assess_measured(self, queries: Sequence[Measured], model: Any) -> Assessment:
        """The assessment of one print, from what :meth:`measure` gave for each photograph of it.

        Parameters
        ----------
        queries : sequence of dict
        model
            What :meth:`fit` gave.

        Returns
        -------
        Assessment
        """
        scores, odds, zooms = np.array([self._judge(each, model) for each in queries]).swapaxes(0, 1)
        if len(queries) > 1:
            # Areas of one print are far from independent, so n of them count as √n.
            odds = odds.clip(*MOST_SAY) * len(queries) ** 0.5
        confidences = calibration.confidences(scores.mean(axis=0), odds.mean(axis=0))
        return Assessment(scores.mean(axis=0), confidences, 2 ** (np.median(zooms, axis=0) / 2))

    def features(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The statistics of the first three levels, before any metric is learnt.

        Parameters
        ----------
        image : (H, W) or (H, W, 3) array
        rng : numpy.random.Generator

        Returns
        -------
        (D,) array
        """
        return pyramid.measure([flattened(image)], pyramid.USUAL_LEVELS)[0].ravel()

    def points(self, model: Any) -> np.ndarray:
        """A unit vector for each reference; like papers lie close.

        Parameters
        ----------
        model
            What :meth:`fit` gave.

        Returns
        -------
        (M, D) array
        """
        space = model["spaces"][-1]
        taken = metric.as_queries(space, slice(None)).reshape(len(model["papers"]), -1)
        white = (taken - space["centre"]) @ space["whitenings"][0]
        return white / np.sqrt(np.vecdot(white, white) + float(space["anchor"]) * white.shape[1])[:, None]

    def same_paper(self, model: Any, positions: np.ndarray) -> np.ndarray:
        """For each pair of these references, the chance that they are one paper.

        Parameters
        ----------
        model
            What :meth:`fit` gave.
        positions : (n,) array of int

        Returns
        -------
        (n, n) array
        """
        space, papers, odds = metric.subset(model["spaces"][0], positions), model["papers"][positions], []
        for run in np.array_split(np.arange(len(positions)), -(-len(positions) // AT_ONCE)):
            careless, careful = calibration.between_references(space, run)
            same = calibration.alike(careful) | (papers[run, None] == papers)
            odds.append(calibration.log_odds({"careless": careless, "careful": careful}, same))
        return calibration.chances(np.vstack(odds))

    def evidence(
        self, query: Measured, model: Any
    ) -> tuple[list[np.ndarray], dict[str, Evidence], np.ndarray]:
        """All that one photograph's verdict rests on.

        Parameters
        ----------
        query : dict
            From :meth:`measure`.
        model
            What :meth:`fit` gave.

        Returns
        -------
        scores : list of (M,) arrays
            The plain ones, those that forgive a tone curve or a turn, and those of the grain alone.
        ways : dict
            The evidence for each way in which the photograph may have been taken.
        zooms : (M,) array
            The best magnification, in half-octaves.
        """
        cosines, (careless, careful) = calibration.evidence(query["levels"], model["spaces"][0])
        by_view = self._by_view(cosines, query, model)
        plain = by_view.max(axis=0)
        shortlist = np.argsort(-plain, kind="stable")[:SHORTLIST]
        by_compression, by_others = variants.explained(
            query["levels"][0], model["variants"], model["spaces"][0], shortlist
        )
        blocks = np.log(query["blockiness"] + 0.01)
        ways = {
            "careful": careful,
            "careless": careless,
            "toned or turned": careful._replace(distance=careful.distance - by_others, hint=by_others),
            "compressed": careful._replace(distance=careful.distance - by_compression, hint=blocks),
        }
        scores = [plain, 1 - (1 - plain) * np.exp(-by_others)]
        if "grain" in model:
            cosines, (fine,) = calibration.evidence(query["grain"], model["grain"])
            # A picture makes the quarters of an image differ, but not in their grain.
            uneven = np.maximum(careful.query_areas - fine.query_areas, careful.areas - fine.areas)
            # The grain changes so much in a retake that this would excuse any paper.
            ways["picture"] = fine._replace(retakes=fine.areas, hint=uneven)
            scores.append(cosines.ravel())
        return scores, ways, len(by_view) // 2 - by_view.argmax(axis=0)

    def _judge(self, query: Measured, model: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each reference's score, log odds and magnification, by the scores whose best is the likeliest."""
        candidates, ways, zooms = self.evidence(query, model)
        scores, same = candidates[0], one_paper_with(candidates[0].argmax(), model)
        odds = calibration.log_odds(ways, same)[0]
        for other in candidates[1:]:
            if not same[best := other.argmax()]:
                its_paper = one_paper_with(best, model)
                its_odds = calibration.log_odds(ways, its_paper)[0]
                if its_odds[best] > max(odds[scores.argmax()] + OVERRULING_LEAD, 0):
                    scores, same, odds = other, its_paper, its_odds
        odds = odds - calibration.smallness(np.minimum(model["sides"], query["side"]))
        return scores, calibration.exclusive(odds, same), zooms

    def _by_view(self, cosines: np.ndarray, query: Measured, model: Any) -> np.ndarray:
        """(views, M): the score at each magnification."""
        return (cosines - self.zoom_cost * calibration.zooms(len(cosines))).mean(axis=(1, 2))

    @one_blas_thread()
    def _describe(self, image: np.ndarray, rng: np.random.Generator) -> tuple[Measured, list[np.ndarray]]:
        """The description, and the retakes that went into it."""
        grey, fine = side_by_side(lambda: flattened(image), lambda: _measure_grain(image))
        levels = max(pyramid.depth(grey), pyramid.USUAL_LEVELS)
        side = min(int(0.8 * min(grey.shape)), 32 << (levels - 1))
        held_out, learnt = (retakes(grey, count, side, rng) for count in (HELD_OUT, self.retakes))

        def measured(made: Iterator[np.ndarray]) -> tuple[list[np.ndarray], np.ndarray]:
            return (copies := list(made)), pyramid.measure(copies, levels)[0]

        last, (series, quarters), first, varied = side_by_side(
            lambda: measured(learnt),
            lambda: pyramid.half_octaves(grey, levels),
            lambda: measured(held_out),
            lambda: variants.variants(grey, float(np.nanmean(image[::4, ::4]))),
        )
        copies, changed = first[0] + last[0], np.vstack([first[1], last[1]])
        taken = series[2 : 2 * levels + 1 : 2]
        description = {
            "side": np.array(min(grey.shape)),
            "rungs": series,
            "grain": fine,
            # Differences are small numbers, so half precision holds them.
            "areas": (quarters - taken).astype(np.float16),
            "retakes": (changed - taken).astype(np.float16),
            "variants": varied.astype(np.float16),
        }
        return description, copies

    def _spaces(self, descriptions: Sequence[Any], papers: np.ndarray) -> list[metric.Space]:
        levels = min(each["areas"].shape[1] for each in descriptions)
        series = np.stack([each["rungs"][: 2 * levels + 3] for each in descriptions])
        quarters = [each["areas"] for each in descriptions]
        areas, taken = metric.scatter(quarters, levels), series[:, 2 : 2 * levels + 1 : 2]
        noise = metric.uninformative(taken, areas)
        areas += metric.between_images(taken, papers)
        changes = metric.scatter([each["retakes"][HELD_OUT:] for each in descriptions], levels)
        changes += 0.3 * metric.between_views(series, levels)
        # A small level holds few independent samples, so less is believed of it, as of a noisy statistic.
        sides = np.median([each["side"] for each in descriptions]) / 2 ** np.arange(levels)
        ridge = np.repeat(RIDGE * np.maximum(1, 128 / sides) ** 1.5, series.shape[2]) + 2 * noise
        # The query may have been taken carelessly, or much as the references were. Each case has a say.
        careless, careful = areas + changes, areas + 0.02 * changes
        if known := [each["variants"][variants.COMPRESSED :] for each in descriptions if "variants" in each]:
            careless += metric.scatter(
                [variants.at_levels(each, levels) for each in known[:: 1 + len(known) // 512]], levels
            )
        whitenings = [metric.whitening(within, ridge) for within in (careless, careful)]
        held_out = [each["retakes"][:HELD_OUT] for each in descriptions]
        return [metric.space(series, levels, whitenings, quarters, held_out)]


def _measure_grain(image: np.ndarray) -> np.ndarray:
    return pyramid.measure([grain(image)], 1)[:, 0]


def _grain_space(descriptions: Sequence[Any]) -> metric.Space:
    found = np.stack([each["grain"] for each in descriptions])
    taken, quarters = found[:, 0], found[:, 1:] - found[:, :1]
    areas = metric.scatter(quarters, 1)
    within = areas + 0.003 * metric.scatter([each["retakes"][HELD_OUT:] for each in descriptions], 1)
    whitening = metric.whitening(within, RIDGE + 2 * metric.uninformative(taken, areas))
    return metric.space(taken, 1, [whitening], quarters, quarters)


def one_paper_with(best: Any, model: Any) -> np.ndarray:
    """Which references have the label of this one, or are as like it as another area would be."""
    careful = calibration.between_references(model["spaces"][0], [best])[1]
    return calibration.alike(careful)[0] | (model["papers"] == model["papers"][best])
