#!/usr/bin/env python3
"""Times raylume-mpi on several ranks against one, on the built-in phantom written to a file, and compares the pictures.

Exits with 1 if a scene misses a target. Other arguments go to `bench`: --budget, --spp and so on. It needs Pillow.
"""
import argparse
import json
import math
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image, ImageChops, ImageStat  # type: ignore[import]

from benchmark import ROOT, row, run

SCENES = ["haze", "tissue", "bone", "mip"]
LEAST_EFFICIENCY = 6 / 8
MOST_MEMORY_OVER_SHARE = 1.3
LEAST_DB = 45
INSIDE = 'camera={"position": [30, -60, 20], "target": [0, 0, 0], "fov": 90}'


@dataclass
class Job:
    launcher: list[str]
    program: Path
    flags: list[str]
    folder: Path

    def start(self, ranks: int, *arguments: str) -> tuple[str, Any]:
        """Returns what the command printed, and its picture."""
        picture = self.folder / "picture.png"
        command = [*self.launcher, "-n", str(ranks), str(self.program), *arguments, *self.flags, "-o", str(picture)]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(done.stderr.rstrip())
        return done.stdout, Image.open(picture).convert("RGB")


def decibels(one: Any, other: Any) -> float:
    errors = ImageStat.Stat(ImageChops.difference(one, other)).rms
    return min(99, 10 * math.log10(255**2 * len(errors) / max(sum(error * error for error in errors), 1e-12)))


def write_scene(name: str, volume: Path, folder: Path) -> str:
    scene = json.loads((ROOT / "assets" / "benchmark" / f"phantom-{name}.json").read_text())
    scene["volumes"][0]["path"] = str(volume.resolve())
    path = folder / f"{name}.json"
    path.write_text(json.dumps(scene))
    return str(path)


def compare_speed(job: Job, scene: str, ranks: int, frames: int) -> bool:
    """Prints a row, and returns whether it meets the targets."""
    runs = [job.start(count, "bench", scene, "--json", "--frames", str(frames)) for count in (1, ranks)]
    one, many = (json.loads(text) for text, _ in runs)
    gain = one["median_ms"] / many["median_ms"]
    memory = "peak_host_mib" if one["backend"] == "cpu" else "device_memory_mib"
    share = many[memory] / one[memory]
    likeness = decibels(runs[0][1], runs[1][1])
    cells = [f"{one['median_ms']:.1f}", f"{many['median_ms']:.1f}", f"{many['kernel_ms']:.1f}", f"{gain:.2f}"]
    cells += [f"{one[memory]:.0f}", f"{many[memory]:.0f}", f"1/{1 / share:.1f}", f"{likeness:.1f}"]
    print(row([Path(scene).stem, *cells, f"{one['load_ms']:.0f}", f"{many['load_ms']:.0f}"]), flush=True)
    return bool(gain >= LEAST_EFFICIENCY * ranks and share * ranks <= MOST_MEMORY_OVER_SHARE and likeness >= LEAST_DB)


def compare_inside(job: Job, scene: str, counts: list[int]) -> bool:
    alone, *others = (job.start(count, "render", scene, "--set", INSIDE)[1] for count in (1, *counts))
    likenesses = [decibels(alone, picture) for picture in others]
    print(row([Path(scene).stem, *(f"{likeness:.1f}" for likeness in likenesses)]), flush=True)
    return min(likenesses) >= LEAST_DB


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "raylume-mpi")
    parser.add_argument("--launcher", default="mpirun --bind-to none", help="what goes before -n")
    parser.add_argument("--ranks", type=int, default=8)
    parser.add_argument("--cores", default="2", help="of each rank")
    parser.add_argument("--backend", default="cpu")
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--frames", type=int, default=12)
    parser.add_argument("--edge", type=int, default=1024, help="of the volume, in voxels of 2 bytes")
    parser.add_argument("--volume", type=Path, help="keep the volume in this .nii file, and use it if it is there")
    parser.add_argument("--scene", action="append", choices=SCENES, help="only this one; may be repeated")
    parser.add_argument("--inside", type=int, nargs="*", default=[3, 7], metavar="N", help="also compare from within")
    options, passed_on = parser.parse_known_args()
    if not options.program.is_file():
        parser.error(f"there is no {options.program}: with MPI installed, `cmake --build build` builds it")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        volume = options.volume or folder / "phantom.nii"
        if not volume.exists():
            run(options.program.with_name("raylume"), "convert", f"builtin:phantom-{options.edge}", str(volume))
        flags = ["--backend", options.backend, "--cores", options.cores, "--size", options.size, *passed_on]
        job = Job(shlex.split(options.launcher), options.program.resolve(), flags, folder)
        scenes = [write_scene(scene, volume, folder) for scene in options.scene or SCENES]

        many = f"{options.ranks} ranks"
        heads = ["1 rank ms", f"{many} ms", "Slowest kernel ms", "Gain", "1 rank MiB", "Largest rank MiB", "Share", "dB"]
        print(row(["Scene", *heads, "1 rank load ms", f"{many} load ms"]))
        print(row(["---", *["---:"] * (len(heads) + 2)]))
        met = [compare_speed(job, scene, options.ranks, options.frames) for scene in scenes]
        if options.inside:
            print("\n" + row(["From inside", *(f"{count} ranks dB" for count in options.inside)]))
            print(row(["---", *["---:"] * len(options.inside)]))
            met += [compare_inside(job, scene, options.inside) for scene in scenes]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
