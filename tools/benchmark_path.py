#!/usr/bin/env python3
"""Times path mode on scenes, and prints a Markdown table.

For each scene: the time of one denoised sample; the samples and time that bring the denoised picture within 35 dB of a
converged one; and how many times faster local majorants are than one global one, at equal error. Needs Pillow.
Other arguments go to raylume: --backend, --device, --set and so on.
"""
import argparse
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageChops, ImageStat  # type: ignore[import]

ROOT = Path(__file__).resolve().parent.parent
WANTED_DB = 35
SAMPLE_COUNTS = [1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 512, 1024]
UNDENOISED = ["--set", "path.denoise=false"]


class Bench:
    """Draws one scene again and again."""

    def __init__(self, command: list[str], folder: Path, converged_samples: int) -> None:
        self.command = command
        self.picture = folder / "picture.png"
        self.run("render", "--spp", str(converged_samples), "--set", "path.seed=1", *UNDENOISED)
        self.converged = Image.open(self.picture).convert("RGB")

    def run(self, verb: str, *arguments: str) -> str:
        program, *common = self.command
        command = [program, verb, *common, "-o", str(self.picture), *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    def measure(self, samples: int, *arguments: str, frames: int = 2) -> tuple[float, float]:
        """Returns the median milliseconds of a frame, and the first frame's mean squared error in levels."""
        figures = json.loads(self.run("bench", "--json", "--spp", str(samples), "--frames", str(frames), *arguments))
        errors = ImageStat.Stat(ImageChops.difference(Image.open(self.picture).convert("RGB"), self.converged)).rms
        return float(figures["median_ms"]), sum(error * error for error in errors) / len(errors)

    def time_to_quality(self) -> str:
        for samples in SAMPLE_COUNTS:
            milliseconds, error = self.measure(samples, frames=1)
            decibels = 10 * math.log10(255**2 / max(error, 1e-9))
            if decibels >= WANTED_DB:
                return f"{milliseconds:.1f} ms ({samples} spp, {decibels:.1f} dB)"
        return f"not in {SAMPLE_COUNTS[-1]} samples"

    def gain_of_local_majorants(self) -> float:
        """The squared error falls as the time grows, so their product is the cost of any given error."""
        return math.prod(self.measure(4, *UNDENOISED, "--global-majorant")) / math.prod(self.measure(4, *UNDENOISED))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--program", default=str(ROOT / "build" / "raylume"))
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--converged", type=int, default=8192, help="the samples of the picture to compare with")
    parser.add_argument("--scene", action="append", help="time this input in place of the usual ones; may be repeated")
    options, passed_on = parser.parse_known_args()
    usual = [str(ROOT / "assets" / "benchmark" / f"{name}.json") for name in ("phantom-tissue", "phantom-bone")]

    print(f"| Scene | One sample | To {WANTED_DB} dB | Local majorants |\n|---|---:|---:|---:|")
    for scene in options.scene or usual:
        command = [options.program, scene, "--mode", "path", "--size", options.size, *passed_on]
        with tempfile.TemporaryDirectory() as folder:
            try:
                bench = Bench(command, Path(folder), options.converged)
                one_sample, _ = bench.measure(1, frames=36)
                cells = [f"{one_sample:.2f} ms", bench.time_to_quality(), f"{bench.gain_of_local_majorants():.1f}×"]
            except subprocess.CalledProcessError as failure:
                print(failure.stderr, end="", file=sys.stderr)
                return 1
        print("| " + " | ".join([Path(scene).stem, *cells]) + " |", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
