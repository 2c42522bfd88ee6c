#!/usr/bin/env python3
"""Times `raylume info` on generated files of atoms: the whole process, with the file in the system's cache."""
import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RUNS = 7


def write_files(folder: Path, count: int) -> list[Path]:
    """Writes the same atoms in each format, with as many digits as LAMMPS gives by default, and in no order."""
    chance = random.Random(1)
    edge = 2.5 * count ** (1 / 3)
    places = [" ".join(f"{chance.uniform(0, edge):g}" for _ in range(3)) for _ in range(count)]
    ids = chance.sample(range(1, count + 1), count)
    box = f"0 {edge}\n" * 3
    texts = {
        "atoms.xyz": f"{count}\n\n" + "".join(f"{'CHON'[i % 4]} {place}\n" for i, place in zip(ids, places)),
        "atoms.lammpstrj": f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{count}\nITEM: BOX BOUNDS pp pp pp\n{box}"
        + "ITEM: ATOMS id type x y z\n"
        + "".join(f"{i} {1 + i % 4} {place}\n" for i, place in zip(ids, places)),
        "atoms.csv": "x,y,z\n" + "\n".join(places).replace(" ", ",") + "\n",
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    return [folder / name for name in texts]


def seconds_to_read(program: Path, file: Path, count: int) -> float:
    began = time.perf_counter()
    run = subprocess.run([str(program), "info", str(file), "--json"], stdout=subprocess.PIPE, check=True)
    seconds = time.perf_counter() - began
    if json.loads(run.stdout)["spheres"] != count:
        sys.exit(f"{file.name} was misread")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "raylume")
    parser.add_argument("--atoms", type=int, default=1_000_000)
    parser.add_argument("--cores", type=int, default=2)
    options = parser.parse_args()
    if not options.program.is_file():
        parser.error(f"there is no {options.program}: ./run --version builds it")
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.cores])

    print("| File | MB | Seconds, median | Processor seconds |\n| --- | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as name:
        for file in write_files(Path(name), options.atoms):
            before = os.times()
            times = [seconds_to_read(options.program.resolve(), file, options.atoms) for _ in range(RUNS)]
            after = os.times()
            busy = (after.children_user + after.children_system - before.children_user - before.children_system) / RUNS
            print(f"| {file.name} | {file.stat().st_size / 1e6:.0f} | {statistics.median(times):.3f} | {busy:.3f} |")


if __name__ == "__main__":
    main()
