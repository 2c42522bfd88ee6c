#!/usr/bin/env python3
"""Times raylume on scenes that need no data, and prints a Markdown table.

Other arguments go to `raylume bench`: --backend, --device, --cores, --frames and so on.
"""
import argparse
import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COLUMNS = {
    "median_ms": "Median ms",
    "max_ms": "Slowest ms",
    "kernel_ms": "Kernel ms",
    "transfer_edit_ms": "Transfer edit ms",
    "load_ms": "Load ms",
    "fetches": "Million fetches",
    "device_memory_mib": "Device MiB",
    "peak_host_mib": "Host MiB",
}


def cell(key: str, value: float | None) -> str:
    if value is None:
        return "-"
    if key == "fetches":
        return f"{value / 1e6:.1f}"
    return f"{value:.0f}" if value >= 100 or key.endswith("_mib") else f"{value:.2f}"


def row(cells: list[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "raylume")
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--scene", action="append", help="time this input in place of the usual ones; may be repeated")
    options, passed_on = parser.parse_known_args()
    if not options.program.is_file():
        parser.error(f"there is no {options.program}: ./run --version builds it")
    usual = [*sorted(map(str, (ROOT / "assets" / "benchmark").glob("*.json"))), "builtin:volume", "builtin:spheres"]

    for number, scene in enumerate(options.scene or usual):
        command = [options.program.resolve(), "bench", scene, "--json", "--size", options.size, *passed_on]
        run = subprocess.run(command, capture_output=True, text=True)
        if run.returncode != 0:
            print(run.stderr, end="", file=sys.stderr)
            return 1
        figures = json.loads(run.stdout)
        if number == 0:
            print(f"{figures['backend']} on {figures['device']}, {options.size}, {figures['frames']} frames\n")
            print(row(["Scene", *COLUMNS.values()]))
            print(row(["---", *["---:"] * len(COLUMNS)]))
        print(row([Path(scene).stem, *(cell(key, figures[key]) for key in COLUMNS)]), flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
