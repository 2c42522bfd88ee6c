"""Makes large OME-Zarr stores quickly, for benchmark_large.py.

One periodic tile is computed and then compressed by `raylume convert`. A store repeats that tile's chunks, so every
level is the true mean of the one before. raylume cannot tell that chunks repeat: it reads and decodes each one.
"""
import itertools
import json
import os
import shutil
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmark import run

Floats = NDArray[np.float32]
Place = tuple[int, ...]

CHUNK = 64  # What `convert` writes.
BACKGROUND, SIGNAL, GAIN = 400, 3000, 4  # In a camera's counts. Shot noise has a variance of GAIN times the count.


class Field:
    """A smooth, periodic random field of variance 1, with about `waves` waves along the tile."""

    def __init__(self, edge: int, waves: float, seed: int) -> None:
        reach = min(int(3 * waves) + 1, edge // 2 - 1)
        self.edge = edge
        self.numbers = np.arange(-reach, reach + 1)
        z, y, x = np.meshgrid(self.numbers, self.numbers, self.numbers[reach + 1 :], indexing="ij")
        amplitudes = np.exp(-(x * x + y * y + z * z) / (2 * waves * waves))
        phases = np.random.default_rng(seed).uniform(0, 2 * np.pi, amplitudes.shape)
        self.spectrum = amplitudes * np.exp(1j * phases) / np.sqrt(2 * np.sum(amplitudes**2))

    def slice(self, z: int) -> Floats:
        turns = np.exp(2j * np.pi * self.numbers * z / self.edge)
        plane = np.zeros((self.edge, self.spectrum.shape[2] + 1), complex)
        plane[self.numbers, 1:] = np.einsum("z,zyx->yx", turns, self.spectrum)
        return np.fft.irfft2(plane, (self.edge, self.edge), norm="forward").astype(np.float32)


def stain(channel: int, edge: int) -> Callable[[int], Floats]:
    """From 0 to 1 in a slice: spongy bone, nuclei, vessels or membranes. All are some voxels to some tens thick."""
    waves = max(edge / (110, 50, 130, 260)[channel], 1)
    first, second = (Field(edge, waves, 2 * channel + i) for i in (0, 1))
    depths: list[Callable[[int], NDArray[Any]]] = [
        lambda z: 5 * (first.slice(z) - 0.9),
        lambda z: 4 * (first.slice(z) - 2),
        lambda z: 2.0 - 8.0 * np.hypot(first.slice(z), second.slice(z)),
        lambda z: 1.5 - 25 * np.abs(first.slice(z)),
    ]
    return lambda z: np.clip(depths[channel](z), 0, 1)


def halved(voxels: Floats) -> Floats:
    half = len(voxels) // 2
    means: Floats = voxels.reshape(half, 2, half, 2, half, 2).mean(axis=(1, 3, 5))
    return means


class Tile:
    """One channel of a cube of `edge` voxels, which is CHUNK times a power of two."""

    def __init__(self, program: Path, folder: Path, channel: int, edge: int) -> None:
        shape = stain(channel, edge)
        voxels = np.empty((edge, edge, edge), "<u2")

        def expose(z: int) -> None:
            light = BACKGROUND + SIGNAL * shape(z)
            noise = np.random.default_rng([channel, z]).standard_normal(light.shape, np.float32)
            voxels[z] = light + np.sqrt(GAIN * light) * noise

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(expose, range(edge)))
        self.edge = edge
        self.store = folder / f"tile-{channel}.ome.zarr"
        raw = folder / f"tile-{channel}.raw"
        voxels.tofile(raw)
        run(program, "convert", str(raw), str(self.store), "--raw", f"{edge}x{edge}x{edge}:uint16")
        raw.unlink()
        step = edge // CHUNK
        sums = voxels.reshape(CHUNK, step, -1).sum(axis=1, dtype=np.float32)
        self.one_chunk: Floats = sums.reshape(CHUNK, CHUNK, step, CHUNK, step).sum(axis=(2, 4)) / step**3

    def stored_share(self) -> float:
        """How much of the voxels' size compression leaves."""
        return sum(file.stat().st_size for file in files_in(self.store / "0")) / (2 * self.edge**3)


def files_in(folder: Path) -> Iterable[Path]:
    return (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)


def cube(edge: int) -> list[Place]:
    return list(itertools.product(range(edge), repeat=3))


def chunk_file(level: Path, channel: int, place: Iterable[int]) -> str:
    return "/".join(map(str, [level, 0, channel, *place]))


def repeat_chunks(level: Path, channel: int, tile: Tile, places: list[Place], copies: bool) -> None:
    across = (tile.edge >> int(level.name)) // CHUNK
    for within in cube(across):
        source = chunk_file(tile.store / level.name, 0, within)
        for place in places:
            target = chunk_file(level, channel, (across * p + w for p, w in zip(place, within)))
            if within[2] == 0:
                os.makedirs(os.path.dirname(target), exist_ok=True)
            if copies:
                shutil.copyfile(source, target)
            else:
                os.link(source, target)


def gather_chunks(level: Path, channel: int, tile: Tile, places: list[Place]) -> None:
    """For the few chunks that hold several tiles. They are not compressed."""
    small = tile.one_chunk
    while len(small) > tile.edge >> int(level.name):
        small = halved(small)
    edge = len(small)
    chunks: dict[Place, NDArray[np.uint16]] = {}
    for place in places:
        chunk = chunks.setdefault(tuple(p * edge // CHUNK for p in place), np.zeros((CHUNK,) * 3, "<u2"))
        chunk[tuple(slice(p * edge % CHUNK, p * edge % CHUNK + edge) for p in place)] = np.round(small)
    for place, chunk in chunks.items():
        target = chunk_file(level, channel, place)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        chunk.tofile(target)


def write_store(path: Path, tiles: list[Tile], across: int, places: list[Place], copies: bool) -> Path:
    """A cube of `across` tiles a side, with one at each of the places. Its chunks are hard links, or else copies."""
    edge = across * tiles[0].edge
    array = json.loads((tiles[0].store / "0" / ".zarray").read_text())
    datasets = []
    for number in range((edge // CHUNK).bit_length()):
        level = path / str(number)
        level.mkdir(parents=True)
        repeated = tiles[0].edge >> number >= CHUNK
        shape = [1, len(tiles), *[edge >> number] * 3]
        layout = {"shape": shape, "compressor": array["compressor"] if repeated else None}
        (level / ".zarray").write_text(json.dumps(array | layout))
        for channel, tile in enumerate(tiles):
            if repeated:
                repeat_chunks(level, channel, tile, places, copies)
            else:
                gather_chunks(level, channel, tile, places)
        scale = {"type": "scale", "scale": [1, 1, *[2**number] * 3]}
        shift = {"type": "translation", "translation": [0, 0, *[(2**number - 1) / 2] * 3]}
        datasets.append({"path": level.name, "coordinateTransformations": [scale, shift]})
    kinds = {"t": "time", "c": "channel", "z": "space", "y": "space", "x": "space"}
    axes = [{"name": name, "type": kind} for name, kind in kinds.items()]
    (path / ".zgroup").write_text(json.dumps({"zarr_format": 2}))
    (path / ".zattrs").write_text(json.dumps({"multiscales": [{"version": "0.4", "axes": axes, "datasets": datasets}]}))
    return path


def forget(store: Path) -> None:
    """Drops a store's files from the page cache."""
    os.sync()
    for file in files_in(store):
        descriptor = os.open(file, os.O_RDONLY)
        os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)
        os.close(descriptor)
