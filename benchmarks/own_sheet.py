"""Does a corner of each image in a folder find its own sheet, also when no reference holds that corner?"""

import argparse

from real_sets import print_table

import texture_lib as tl
from texture_lib.evaluation.sensitivity import for_study


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    frames = list(tl.load_collection(parser.parse_args().folder))
    lefts = [frame[:, : frame.shape[1] // 2] for frame in frames]
    crops = [frame[-256:, -256:] for frame in frames]
    rows = []
    for name in (name for name in tl.METHODS if name != "signature-deep"):
        found = []
        for references in (frames, lefts):
            library = tl.Library.build(references, for_study(name))
            right = sum(library.scores(crop).argmax() == i for i, crop in enumerate(crops))
            found.append(f"{right} of {len(crops)}")
        rows.append([name, *found])
    print_table(["Method", "Among the whole frames", "Among their left halves"], rows)


if __name__ == "__main__":
    main()
