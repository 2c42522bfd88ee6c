#!/usr/bin/env python3
"""Times volumes that are larger than their budgets, and prints Markdown tables. See docs/large-data.md.

It makes its own data in a temporary folder, under 1 GiB unless --cold, and needs NumPy and Pillow.
Other arguments go to `raylume bench`: --backend, --device, --frames and so on.
"""
import argparse
import json
import math
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image  # type: ignore[import]

from benchmark import ROOT, cell, row, run
from large_data import CHUNK, Place, Tile, cube, forget, write_store

PARTS = ["dense", "channels", "sparse", "resident"]
VIEWS = ["whole", "zoomed", "inside"]
DENSE_TILES, SPARSE_TILES, RESIDENT_TILES = 4, 32, 2  # Along an edge.
COLUMNS = {
    "first_picture_ms": "First picture ms",
    "first_picture_from_device_ms": "From open device ms",
    "median_ms": "Turning ms",
    "max_ms": "Slowest ms",
    "kernel_ms": "Kernel ms",
    "full_detail_ms": "Full detail ms",
    "level": "Level",
    "parts": "Parts",
    "bricks_loaded": "Bricks",
    "device_memory_mib": "Device MiB",
    "driver_growth_mib": "Driver MiB",
    "peak_host_mib": "Host MiB",
}


def settings(*pairs: str) -> list[str]:
    return [word for pair in pairs for word in ("--set", pair)]


def looks(channels: int) -> dict[str, list[str]]:
    """The default look of one channel is opaque. That of several is translucent."""
    if channels > 1:
        return {"translucent": []}
    return {"opaque": [], "translucent": settings("volumes.0.density=0.02")}


def views(names: list[str], target: list[float], width: float) -> dict[str, list[str]]:
    """The closer ones look at something `width` voxels wide."""

    def camera(distance: float, fov: float) -> list[str]:
        position = [at + distance * width * way for at, way in zip(target, (0.42, -0.88, 0.21))]
        return settings(f"camera.position={position}", f"camera.target={target}", f"camera.fov={fov}")

    flags: dict[str, list[str]] = {"whole": [], "zoomed": camera(1.2, 20), "inside": camera(0.15, 60)}
    return {name: flags[name] for name in names}


def helix() -> list[Place]:
    """The tiles of the sparse volume, as z, y and x: 0.2% of it."""
    turns = (2 * math.pi * step / 24 for step in range(60))
    return sorted({(4 + round(1.5 * t), 16 + round(4 * math.sin(t)), 16 + round(4 * math.cos(t))) for t in turns})


def decibels(first: Path, second: Path) -> float:
    a, b = (np.asarray(Image.open(path).convert("RGB"), float) for path in (first, second))
    error = float(np.mean((a - b) ** 2))
    return 10 * math.log10(255**2 / error) if error > 0 else math.inf


class Benchmark:
    def __init__(self, options: argparse.Namespace, flags: list[str], folder: Path) -> None:
        self.options = options
        self.flags = ["--json", "--size", options.size, *flags]
        self.folder = folder
        self.pictures: Path = options.pictures or folder
        self.pictures.mkdir(parents=True, exist_ok=True)
        channels = range(4 if "channels" in options.only else 1)
        with ThreadPoolExecutor() as pool:
            self.tiles = list(pool.map(lambda channel: Tile(options.program, folder, channel, options.tile), channels))

    def bench(self, store: Path, picture: str, *flags: str) -> Any:
        output = str(self.pictures / f"{picture}.png")
        return json.loads(run(self.options.program, "bench", str(store), "-o", output, *self.flags, *flags))

    def store(self, name: str, channels: int, across: int, places: list[Place]) -> Path:
        return write_store(self.folder / f"{name}.ome.zarr", self.tiles[:channels], across, places, self.options.cold)

    def stream(self, name: str, channels: int, across: int, places: list[Place], focus: Place) -> None:
        """The closer views centre on the tile at `focus`, from the same distance in any volume."""
        store = self.store(name, channels, across, places)
        tile = self.options.tile
        budgets = ["--budget", str(self.options.budget), "--host-budget", str(self.options.host_budget)]
        target = [tile * (at + 0.5) for at in reversed(focus)]
        for look, look_flags in looks(channels).items():
            for view, view_flags in views(self.options.look_at, target, tile * DENSE_TILES).items():
                if self.options.cold:
                    forget(store)
                figures = self.bench(store, f"{name}-{look}-{view}", "--stream", *budgets, *look_flags, *view_flags)
                counts = ("level", "parts", "bricks_loaded")
                cells = (str(figures[key]) if key in counts else cell(key, figures[key]) for key in COLUMNS)
                print(row([f"{across * tile}³ {name}", f"{look}, {view}", *cells]), flush=True)

    def against_resident(self) -> None:
        store = self.store("resident", 1, RESIDENT_TILES, cube(RESIDENT_TILES))
        edge = RESIDENT_TILES * self.options.tile
        print("", row([f"{edge}³, all loaded", "Resident ms", "Bricked ms", "Ratio", "dB"]), sep="\n")
        print(row(["---", *["---:"] * 4]))
        for look, look_flags in looks(1).items():
            for view, view_flags in views(self.options.look_at, [edge / 2] * 3, edge).items():
                names = {way: f"bricks-{way}-{look}-{view}" for way in ("auto", "always")}
                # The two frames that warm up a turn of two have the same cameras, and so load all that it needs.
                resident, bricked = (
                    self.bench(store, name, "--bricks", way, "--frames", "2", *look_flags, *view_flags)["median_ms"]
                    for way, name in names.items()
                )
                likeness = decibels(*(self.pictures / f"{name}.png" for name in names.values()))
                cells = [f"{resident:.2f}", f"{bricked:.2f}", f"{bricked / resident:.2f}", f"{likeness:.1f}"]
                print(row([f"{look}, {view}", *cells]), flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "raylume")
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--only", action="append", choices=PARTS, help="time only this part; may be repeated")
    parser.add_argument("--look-at", action="append", choices=VIEWS, help="time only this view; may be repeated")
    parser.add_argument("--tile", type=int, default=512, choices=[CHUNK << i for i in range(5)], help="scales the data")
    parser.add_argument("--budget", type=float, default=2048, help="MiB on the device")
    parser.add_argument("--host-budget", type=float, default=4096, help="MiB on the host")
    parser.add_argument("--folder", type=Path, help="make the data here, and not in the usual temporary folder")
    parser.add_argument("--pictures", type=Path, help="keep the pictures in this folder")
    parser.add_argument("--cold", action="store_true", help="copy every chunk, 11 GiB a channel; read from disk")
    options, passed_on = parser.parse_known_args()
    if not options.program.is_file():
        parser.error(f"there is no {options.program}: ./run --version builds it")
    options.only = options.only or PARTS
    options.look_at = options.look_at or VIEWS

    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        benchmark = Benchmark(options, passed_on, Path(folder))
        cache = "dropped from the page cache before each row" if options.cold else "in the page cache"
        print(f"{options.size}. Chunks compress to {benchmark.tiles[0].stored_share():.0%}, and are {cache}.\n")
        if options.only != ["resident"]:
            print(row(["Volume", "Look and view", *COLUMNS.values()]))
            print(row(["---", "---", *["---:"] * len(COLUMNS)]))
        middle = (DENSE_TILES // 2,) * 3
        for name, channels in (("dense", 1), ("channels", 4)):
            if name in options.only:
                benchmark.stream(name, channels, DENSE_TILES, cube(DENSE_TILES), middle)
        if "sparse" in options.only:
            benchmark.stream("sparse", 1, SPARSE_TILES, helix(), helix()[len(helix()) // 2])
        if "resident" in options.only:
            benchmark.against_resident()
    return 0


if __name__ == "__main__":
    sys.exit(main())
