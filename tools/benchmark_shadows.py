#!/usr/bin/env python3
"""Times shaded dvr with and without shadows and ambient occlusion. Exits with 1 if they cost more than the target.

Other arguments go to `raylume bench`: --backend, --device, --frames and so on.
"""
import argparse
import json
import sys
from pathlib import Path

from benchmark import ROOT, row, run

TARGET = 1.5
SHADED = ["--set", "volumes.0.shading=true"]
LIT = ["--set", 'shadows={"cast": true, "softness": 12, "occlusion": true}']


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "raylume")
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--scene", action="append", help="time this input in place of the usual ones; may be repeated")
    options, passed_on = parser.parse_known_args()
    if not options.program.is_file():
        parser.error(f"there is no {options.program}: ./run --version builds it")
    usual = [str(ROOT / "assets" / "benchmark" / f"phantom-{name}.json") for name in ("bone", "haze", "tissue")]

    print(row(["Scene", "Shaded ms", "With shadows ms", f"Ratio (at most {TARGET})", "Transfer edit and its frame ms"]))
    print(row(["---", *["---:"] * 4]))
    worst = 0.0
    for scene in options.scene or usual:
        command = ["bench", scene, "--json", "--size", options.size, *SHADED, *passed_on]
        plain = json.loads(run(options.program, *command))
        lit = json.loads(run(options.program, *command, *LIT))
        ratio = lit["median_ms"] / plain["median_ms"]
        worst = max(worst, ratio)
        figures = [plain["median_ms"], lit["median_ms"], ratio, lit["transfer_edit_ms"]]
        print(row([Path(scene).stem, *(f"{figure:.2f}" for figure in figures)]), flush=True)
    return 0 if worst <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
