"""Accuracy on labelled folders of real images, with Q = 300 and P = 67 for the combined methods."""

import argparse
import itertools
from pathlib import Path

import texture_lib as tl
from texture_lib.evaluation.matrices import similarity_matrices
from texture_lib.evaluation.measures import retrieval
from texture_lib.evaluation.protocols import evaluate, one_shot
from texture_lib.evaluation.sensitivity import for_study
from texture_lib.methods.thesis import ELEVEN, Voting


def print_table(header, rows):
    for row in itertools.chain([header, ["---"] * len(header)], rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)


def column(collection, methods):
    """One-shot top-1 for each method, and MAP for those that do not vote."""
    cells = {name: str(result) for name, result in one_shot(collection, methods).items()}
    ranking = {name: method for name, method in methods.items() if not isinstance(method, Voting)}
    for name, matrix in similarity_matrices(collection, ranking, leave_out=True).items():
        cells[name] += f" / {100 * retrieval(matrix, collection.labels)['MAP'].value:.1f}"
    return cells.values()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="each with one subfolder a class")
    parser.add_argument("--method", action="append", help="by default, all that need no download")
    parser.add_argument("--eleven", action="store_true", help="every measure, for the thesis's eleven")
    options = parser.parse_args()
    names = options.method or (ELEVEN if options.eleven else [n for n in tl.METHODS if n != "signature-deep"])
    methods = {name: for_study(name) for name in names}
    sets = {folder.name: tl.load_collection(folder, labels_from_folders=True) for folder in options.folders}
    if options.eleven:
        for name, collection in sets.items():
            table = evaluate(collection, methods).drop(columns="note")
            print(f"\n{name}\n")
            print_table(table.columns, table.to_numpy())
    else:
        columns = [column(collection, methods) for collection in sets.values()]
        print_table(["One-shot top-1 / MAP", *sets], zip(methods, *columns, strict=True))


if __name__ == "__main__":
    main()
