#!/usr/bin/env python3
"""Times raylume on scenes that need no data, and prints a Markdown table.

Other arguments go to `raylume bench`: --backend, --device, --cores, --frames and so on.
"""
import argparse
import json
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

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
SERIES_EDGE = 256
SERIES_FRAMES = 32


def cell(key: str, value: float | None) -> str:
    if value is None:
        return "-"
    if key == "fetches":
        return f"{value / 1e6:.1f}"
    return f"{value:.0f}" if value >= 100 or key.endswith("_mib") else f"{value:.2f}"


def row(cells: list[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def run(program: Path, *arguments: str) -> str:
    done = subprocess.run([program.resolve(), *arguments], capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr.rstrip())
    return done.stdout


def write_series(program: Path, folder: Path) -> dict[str, Any]:
    """Writes a CT that moves along z from frame to frame, and returns a layer that shows it."""
    run(program, "convert", f"builtin:phantom-{SERIES_EDGE}", str(folder / "still.nii"))
    still = (folder / "still.nii").read_bytes()
    slice_bytes = 2 * SERIES_EDGE**2
    voxels = still[-slice_bytes * SERIES_EDGE :]
    header = bytearray(still[: -len(voxels)])
    struct.pack_into("=5h", header, 40, 4, SERIES_EDGE, SERIES_EDGE, SERIES_EDGE, SERIES_FRAMES)  # NIfTI-1's dim
    with (folder / "series.nii").open("wb") as series:
        series.write(header)
        for cut in range(0, SERIES_FRAMES * slice_bytes, slice_bytes):
            series.write(voxels[cut:] + voxels[:cut])
    look = json.loads((ROOT / "assets" / "benchmark" / "phantom-tissue.json").read_text())["volumes"][0]
    return {**look, "path": "series.nii"}


def time_series(program: Path, flags: list[str]) -> None:
    """Plays a series, then draws several of its frames at once as layers."""
    with tempfile.TemporaryDirectory() as folder:
        layer = write_series(program, Path(folder))

        def bench(layers: list[dict[str, Any]], *more: str) -> Any:
            scene = Path(folder) / "scene.json"
            scene.write_text(json.dumps({"version": 1, "volumes": layers}))
            return json.loads(run(program, "bench", str(scene), "--json", *flags, *more))

        played = bench([layer], "--play")
        print(f"{played['backend']} on {played['device']}, {SERIES_FRAMES} frames of {SERIES_EDGE}³ voxels\n")
        print(row(["Pass", "Frames a second", "Slowest ms"]), row(["---", "---:", "---:"]), sep="\n")
        for name in ("first", "second"):
            print(row([name, f"{played[name + '_pass_fps']:.1f}", f"{played[name + '_pass_max_ms']:.1f}"]))

        print("", row(["Layers", "Visible", "Median ms", "Device MiB"]), row(["---:"] * 4), sep="\n")
        for loaded, visible in ((1, 1), (32, 1), (2, 2), (32, 2), (8, 8), (32, 8)):
            figures = bench([{**layer, "frame": i, "visible": i < visible} for i in range(loaded)])
            times = (cell(key, figures[key]) for key in ("median_ms", "device_memory_mib"))
            print(row([str(loaded), str(visible), *times]), flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "raylume")
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--scene", action="append", help="time this input in place of the usual ones; may be repeated")
    parser.add_argument("--playback", action="store_true", help="time playback and layers, with a 1 GiB temporary file")
    options, passed_on = parser.parse_known_args()
    if not options.program.is_file():
        parser.error(f"there is no {options.program}: ./run --version builds it")
    if options.playback:
        time_series(options.program, ["--size", options.size, *passed_on])
        return 0
    usual = [*sorted(map(str, (ROOT / "assets" / "benchmark").glob("*.json"))), "builtin:volume", "builtin:spheres"]

    for number, scene in enumerate(options.scene or usual):
        figures = json.loads(run(options.program, "bench", scene, "--json", "--size", options.size, *passed_on))
        if number == 0:
            print(f"{figures['backend']} on {figures['device']}, {options.size}, {figures['frames']} frames\n")
            print(row(["Scene", *COLUMNS.values()]))
            print(row(["---", *["---:"] * len(COLUMNS)]))
        print(row([Path(scene).stem, *(cell(key, figures[key]) for key in COLUMNS)]), flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
