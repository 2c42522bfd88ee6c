#!/usr/bin/env python3
"""Measures the speed and memory targets for spheres, prints a Markdown table, and fails if one is missed.

The targets are for an H100-class GPU. Other arguments go to `raylume bench`: --backend, --device and so on.
"""
import argparse
import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
Figures = dict[str, Any]


@dataclass
class Result:
    what: str
    measured: float
    most: float | None = None


def dust(count: int, lit: bool = False) -> Figures:
    """Random spheres of one radius that fill 1% of their cube."""
    radius = (0.01 * 1000**3 / count * 3 / (4 * math.pi)) ** (1 / 3)
    shadows = {"cast": lit, "occlusion": lit}
    return {"version": 1, "spheres": [{"random": count, "radius": [radius, radius]}], "shadows": shadows}


class Bench:
    def __init__(self, program: Path, arguments: list[str]) -> None:
        self.command = [str(program.resolve()), "bench", "--json", *arguments]
        self.device = ""

    def run(self, scene: Figures | str, size: str, memory: str = "auto") -> Figures:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "scene.json"
            path.write_text(json.dumps(scene))
            name = scene if isinstance(scene, str) else str(path)
            command = [*self.command, name, "--size", size, "--memory", memory]
            done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(done.stderr.strip())
        figures: Figures = json.loads(done.stdout)
        self.device = f"{figures['backend']} on {figures['device']}"
        return figures

    def kernel_ms(self, scene: Figures | str) -> dict[str, float]:
        modes = self.run(scene, "1024x1024", "all")["memory_modes"]
        return {mode["memory"]: mode.get("kernel_ms", math.inf) for mode in modes}


def results(bench: Bench, largest: int) -> Iterator[Result]:
    classic = bench.kernel_ms("builtin:spheres")
    yield Result("40 spheres, `auto`: kernel, ms", classic["auto"], min(0.032, classic["constant"], classic["global"]))
    some = bench.kernel_ms({"version": 1, "spheres": [{"random": 2000}]})
    yield Result("2,000 spheres, `auto`: kernel, ms", some["auto"], some["global"] / 10)
    if largest >= 10**7:
        plain = bench.run(dust(10**7), "1920x1080")
        yield Result("10 million: build, ms", plain["build_ms"], 30)
        yield Result("10 million: frame, ms", plain["median_ms"], 3)
        lit = bench.run(dust(10**7, lit=True), "1920x1080")
        yield Result("10 million: frame with a shadow ray and an occlusion ray, ms", lit["median_ms"], 10)
    if largest >= 10**8:
        huge = bench.run(dust(10**8), "1920x1080")
        yield Result("100 million: frame, ms", huge["median_ms"], 10)
        yield Result("100 million: bytes a sphere on the device", huge["device_memory_mib"] * 2**20 / 10**8, 64)
        yield Result("100 million: from the file to the first frame, ms", huge["load_ms"])
        yield Result("100 million: peak on the host, MiB", huge["peak_host_mib"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "raylume")
    parser.add_argument("--largest", type=int, default=10**8, help="leave out scenes of more spheres")
    options, passed_on = parser.parse_known_args()
    if not options.program.is_file():
        parser.error(f"there is no {options.program}: ./run --version builds it")

    bench = Bench(options.program, passed_on)
    missed = False
    for number, result in enumerate(results(bench, options.largest)):
        if number == 0:
            print(f"{bench.device}\n\n| What | Measured | At most |\n|---|---:|---:|")
        target = "" if result.most is None else f"{result.most:.3g}"
        if result.most is not None and result.measured > result.most:
            missed = True
            target += " (missed)"
        print(f"| {result.what} | {result.measured:.4g} | {target} |", flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
