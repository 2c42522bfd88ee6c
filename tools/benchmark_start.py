#!/usr/bin/env python3
"""Times a first and a later start of the back ends that build their programs at run time.

Each draws a tiny volume, so that `load_ms` of `raylume bench` is nearly all building or restoring programs.
"""
import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EDGE = 8
LATER_STARTS = 7


def start(program: Path, backend: str, folder: Path) -> tuple[float, float]:
    """Returns the milliseconds to the first frame, and those of the whole process."""
    command = [str(program), "bench", str(folder / "ramp.raw"), "--raw", f"{EDGE}x{EDGE}x{EDGE}:uint8", "--json"]
    command += ["--backend", backend, "--size", "16x16", "--frames", "1"]
    # Mesa and PoCL keep their own caches under the first; NVIDIA's are under the other two.
    caches = dict.fromkeys(["XDG_CACHE_HOME", "CUDA_CACHE_PATH", "__GL_SHADER_DISK_CACHE_PATH"], str(folder))
    began = time.perf_counter()
    run = subprocess.run(command, capture_output=True, text=True, check=True, env=os.environ | caches)
    return json.loads(run.stdout)["load_ms"], 1000 * (time.perf_counter() - began)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "raylume")
    parser.add_argument("backends", nargs="*", default=["gl", "opencl", "cpu"])
    options = parser.parse_args()
    if not options.program.is_file():
        parser.error(f"there is no {options.program}: ./run --version builds it")

    print("| Back end | Load ms, empty cache | Load ms, warm | Whole process ms, warm |\n| --- | ---: | ---: | ---: |")
    for backend in options.backends:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "ramp.raw").write_bytes(bytes(i % 251 for i in range(EDGE**3)))
            try:
                first, *later = (start(options.program.resolve(), backend, folder) for _ in range(1 + LATER_STARTS))
            except subprocess.CalledProcessError as failure:
                print(failure.stderr, end="", file=sys.stderr)
                return 1
        load, whole = (statistics.median(column) for column in zip(*later))
        print(f"| {backend} | {first[0]:.0f} | {load:.0f} | {whole:.0f} |", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
