"""Sorting and guidance among the real footprints of Florence, and their speed.

    python -m benchmarks.streets SHARED [--districts NAME...] [--parts sorting crowd speed ceiling]

The people are simulated, and so are their photos: records with no pictures. What a photo really
shows comes from `florence.Truth`. The sorter's numbers were tuned on Santa Croce with other seeds.
"""

import argparse
import os
import tempfile
from pathlib import Path

DISTRICTS = {
    "santa-croce": (43.7700, 11.2600),
    "santo-spirito": (43.7675, 11.2465),
    "san-lorenzo": (43.7765, 11.2545),
    "repubblica": (43.7715, 11.2520),
}
PARTS = ("sorting", "crowd", "speed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="holds maps/florence.pmtiles")
    parser.add_argument("--districts", nargs="+", choices=DISTRICTS, default=list(DISTRICTS)[1:])
    parser.add_argument("--parts", nargs="+", choices=(*PARTS, "ceiling"), default=PARTS)
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"TRISELECT_DATA": scratch, "ALLOWED_HOSTS": "testserver"}
        from django.core.management import call_command

        from triselect import startup

        startup.load_django()
        call_command("migrate", verbosity=0)
        from benchmarks import street_trials
        from benchmarks.florence import Map

        for name in options.districts:
            town = Map(options.shared / "maps" / "florence.pmtiles", DISTRICTS[name])
            for part in options.parts:
                if part != "speed" or name == options.districts[0]:
                    for line in getattr(street_trials, part)(town, options.seed):
                        print(f"{name}, {line}", flush=True)


if __name__ == "__main__":
    main()
