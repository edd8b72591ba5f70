"""Time and memory at the size of a museum's collection.

    python benchmarks/scale.py [--references 10000] [--skip-vote]

The images are generated noise textures, in a temporary folder (1.5 GB). Commands run as a user
runs them, in a process of their own; memory is the peak over that process and its children.
"""

import argparse
import subprocess
import sys
import tempfile
import time
import timeit
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import scipy
import tifffile

import texture_lib as tl
from texture_lib.library import steps

COMMAND = ("-m", "texture_lib.app.cli")
SMALL, TILE, COLOUR_TILE, FRAME = (64, 64), (128, 128), (128, 128, 3), (1536, 2080, 3)


def write_images(folder: Path, count: int, shape: tuple[int, ...]) -> Path:
    """Distinct 16-bit textures, with a metadata.csv."""
    folder.mkdir()
    for number in range(count):
        rng = np.random.default_rng([number, *shape])
        grain = scipy.ndimage.gaussian_filter(
            rng.standard_normal(shape[:2], np.float32), rng.uniform(0.5, 2, 2)
        )
        grey = (0.5 + rng.uniform(0.01, 0.08) * grain / grain.std()).clip(0, 1)
        pixels = grey if len(shape) == 2 else grey[..., None] * rng.uniform(0.8, 1, 3).astype(np.float32)
        tifffile.imwrite(folder / f"{number}.tif", (pixels * 65535).astype(np.uint16))
    rows = "".join(f"{n}.tif,paper {n},maker {n % 40},{1900 + n % 100},6.5\n" for n in range(count))
    (folder / "metadata.csv").write_text("file,label,maker,year,um_per_pixel\n" + rows)
    return folder


def run(*arguments: object) -> tuple[float, float, float]:
    """Seconds from start to finish, seconds of CPU, and peak megabytes."""
    start, cpu, peak = time.perf_counter(), 0.0, 0
    process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
            cpu = max(cpu, sum(sum(each.cpu_times()[:2]) for each in family))
        time.sleep(0.02)
    if process.returncode:
        sys.exit(f"failed: {arguments}")
    return time.perf_counter() - start, cpu, peak / 1e6


def row(case: str, target: str, seconds: float, cpu: float, megabytes: float | None = None) -> None:
    memory = f"{megabytes:,.0f}" if megabytes else ""
    print(f"| {case} | {seconds:.3g} | {cpu:.3g} | {memory} | {target} |", flush=True)


def scoring(library_file: Path, image: np.ndarray) -> tuple[float, float]:
    """Seconds, and seconds of CPU, to describe and score a decoded query."""
    library = tl.Library.load(library_file)

    def score() -> None:
        steps.assess(library.method, image, library.model, 0, "query", len(library))

    wall, cpu = (
        timeit.repeat(score, timer=t, number=1, repeat=3) for t in (time.perf_counter, time.process_time)
    )
    return min(wall), min(cpu)


def default_method(root: Path, count: int) -> None:
    earlier = None
    for size in (count // 10, count):
        folder, library = write_images(root / f"tiles {size}", size, SMALL), root / f"tiles {size}.texlib"
        measured = run(*COMMAND, "index", folder, "--output", library)
        growth = f"at most 12× the time above (is {measured[0] / earlier:.1f}×); 2 GB" if earlier else ""
        row(f"index {size:,} tiles of 64 pixels", growth, *measured)
        earlier = measured[0]
    row("index them again, unchanged", "", *run(*COMMAND, "index", folder, "--output", library))
    row(
        f"describe and score a tile, {count:,} references",
        "0.05 s",
        *scoring(library, tl.read_image(folder / "0.tif")),
    )

    for size in (6, 24):
        frames = write_images(root / f"frames {size}", size, FRAME)
        measured = run(*COMMAND, "index", frames, "--output", root / f"frames {size}.texlib")
        row(f"index {size} frames", "memory does not grow", *measured)
    for name, query in (("tile", folder / "0.tif"), ("frame", frames / "0.tif")):
        measured = run(*COMMAND, "match", query, "--references", library, "--report", root / "report.html")
        row(f"`match --report` of a {name}, {count:,} references", "2 s; 2 GB", *measured)
    workbench(library, frames / "0.tif")


def workbench(library: Path, query: Path) -> None:
    """Each step's time in the kernel."""
    from texture_lib.app.workbench import Workbench

    opened = []
    steps = {
        "open, with the map and groups": lambda: opened.append(Workbench(library)),
        "take a frame": lambda: opened[0].identify.take_file(query),
        "filter by maker": lambda: setattr(opened[0].filters.menus["maker"], "value", "maker 3"),
        "search": lambda: setattr(opened[0].filters.search, "value", "paper 1"),
        "clear the filters": lambda: opened[0].filters.reset(),
        "regroup": lambda: setattr(opened[0].groups.confidence, "value", 0.9),
        "click on the map": lambda: setattr(opened[0].chart.view, "chosen", 7),
        "export the groups": lambda: opened[0].groups.export(),
    }
    for name, step in steps.items():
        target, cpu = "2 s" if opened else "", time.process_time()
        row(f"workbench: {name}", target, timeit.timeit(step, number=1), time.process_time() - cpu)


def vote(root: Path, count: int) -> None:
    for size in (count // 10, count):
        folder, library = write_images(root / f"vote {size}", size, COLOUR_TILE), root / f"vote {size}.texlib"
        row(
            f"`vote`: index {size:,}",
            "2 GB",
            *run(*COMMAND, "index", folder, "--output", library, "--method", "vote"),
        )
        row(
            f"`vote`: `match`, {size:,}",
            "2 GB",
            *run(*COMMAND, "match", folder / "0.tif", "--references", library),
        )
        row(f"`vote`: score, {size:,}", "linear", *scoring(library, tl.read_image(folder / "0.tif")))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--references", type=int, default=10_000, help="`vote` gets 12 %% of them")
    parser.add_argument("--skip-vote", action="store_true")
    options = parser.parse_args()
    print("| Case | Seconds | CPU seconds | Peak MB | Target |\n|---|--:|--:|--:|---|")
    row("`import texture_lib`", "0.5 s", *run("-c", "import texture_lib"))
    row("`texture-lib --help`", "0.5 s", *run(*COMMAND, "--help"))
    with tempfile.TemporaryDirectory() as scratch:
        default_method(Path(scratch), options.references)
        if not options.skip_vote:
            vote(Path(scratch), options.references * 12 // 100)
