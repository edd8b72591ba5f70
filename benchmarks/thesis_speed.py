"""The thesis's steps against their plain transcription, at the thesis's defaults with 120 RGB classes."""

import argparse
import time

import numpy as np
import plain

import texture_lib as tl
from texture_lib.datasets.samples import simulated_samples
from texture_lib.methods.base import stream

QUERIES = (3, 24, 53, 66, 85)
#: The plain combined method needs over a minute a query, and its votes are independent.
PLAIN_COMBINED_VOTES = 150


def seconds(work, inputs):
    """The median time of ``work`` over the inputs."""
    times = []
    for each in inputs:
        start = time.perf_counter()
        work(each)
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def product_rate(dtype):
    """This machine's best matrix-product rate, in operations a second."""
    a, b = np.ones((2, 3000, 3000), dtype)
    return 2 * 3000**3 / min(seconds(lambda _: a @ b, [0]) for _ in range(4))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="references to use in place of the simulated samples")
    folder = parser.parse_args().folder
    images = tl.load_collection(folder) if folder else simulated_samples()
    queries = [images[i % len(images)] for i in QUERIES]
    model = tl.Library.build(images, "vote").model
    bases, w = np.ascontiguousarray(model.bases, np.float64), model.weights()
    rng = np.random.default_rng(0)

    def ours(name, inputs=queries * 3):
        return seconds(lambda image: tl.METHODS[name].score(image, model, stream(0, "query")), inputs)

    def plain_combined(image):
        for _ in range(PLAIN_COMBINED_VOTES):
            plain.combined_winner(plain.eros, plain.patch_matrix(image, 100, 25, rng), bases, w)

    # Operations in the matrix products that each step cannot do without.
    classes, d, n = bases.shape
    voting = ours("vote")
    rounds = (tl.METHODS["opt-vote"].record(image, model, stream(0, "query")) for image in queries)
    competitions = np.median([record.entered.sum() for record in rounds])
    rows = {
        "describe one image": (
            seconds(lambda image: plain.svd(plain.patch_matrix(image, 3000, 25, rng)), queries[:3]),
            seconds(lambda image: tl.METHODS["vote"].describe(image, rng), queries * 3),
            9 * 2 * 3000 * d * 32,
        ),
        "one `vote` query": (
            seconds(lambda image: plain.vote(image, bases, rng), queries[:3]),
            voting,
            2 * 3000 * d * n * classes,
        ),
        "one `vote-eros` query": (
            seconds(plain_combined, queries[:2]) * 3000 / PLAIN_COMBINED_VOTES,
            ours("vote-eros", queries[:3]),
            3000 * d * (100 * 100 + 2 * 100 * n + 2 * n * classes),
        ),
        "`opt-vote`, against our `vote`": (voting, ours("opt-vote"), 2 * competitions * d * n),
    }
    rate = product_rate(np.float32)
    print(f"Float32 matrix products: {rate / 1e9:.0f} GFLOP/s\n")
    print("| Step | Baseline | Ours | Ratio | Share of the product rate |\n|---|---|---|---|---|")
    for step, (slow, fast, operations) in rows.items():
        share = f"{operations / fast / rate:.0%}"
        print(f"| {step} | {slow:.3g} s | {fast:.3g} s | {slow / fast:.1f}× | {share} |")


if __name__ == "__main__":
    main()
