#!/usr/bin/env python3
"""Gives the program an input past each limit of docs/limits.md, and prints what refusing it costs.

Fails if one is not refused, or takes a second of processor time or 200 MB.
"""
import argparse
import gzip
import os
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MIB = 1 << 20


def write(name: str, start: bytes, more: Iterable[bytes] = (), size: int = 0) -> str:
    """Writes in pieces, since a child's peak memory starts from its parent's. Zeros fill the file up to `size`."""
    Path(name).parent.mkdir(exist_ok=True)
    with open(name, "wb") as file:
        file.writelines(chain([start], more))
        file.truncate(max(size, file.tell()))
    return name


def filling(text: bytes, mebibytes: int) -> Iterable[bytes]:
    return repeat(text * (MIB // len(text)), mebibytes)


def nrrd(sizes: str, more: str = "", encoding: str = "raw") -> bytes:
    axes = f"dimension: {len(sizes.split())}\nsizes: {sizes}"
    return f"NRRD0004\ntype: uint8\n{axes}\nencoding: {encoding}\n{more}\n".encode()


def scene(keys: str) -> str:
    return write("scene.json", f'{{"version": 1, {keys}}}'.encode())


def cases() -> Iterator[tuple[str, list[str]]]:
    yield "axis", [write("a.nrrd", nrrd("16777217 1 1"), size=32 * MIB)]
    yield "channels", [write("a.nrrd", nrrd("2 65537", "kinds: space list\n"), size=MIB)]
    yield "frames", [write("a.nrrd", nrrd("2 1048577", "kinds: space time\n"), size=4 * MIB)]
    yield "bytes of a volume", [write("a.nrrd", nrrd("16777216 16777216 16777216"))]
    yield "data files", [write("a.nhdr", nrrd("1 1 1048577", "data file: s%d 1 1048577 1"))]
    yield "missing data files", [write("a.nhdr", nrrd("1 1 1000000", "data file: a/b/c/d/s%d 1 1000000 1"))]
    yield "header, one line", [write("a.nrrd", b"NRRD0004\n#", size=1024 * MIB)]
    yield "header, blank lines", [write("a.nrrd", b"NRRD0004\n", filling(b"\n", 20))]
    yield "header, NRRD keys", [write("a.nrrd", b"NRRD0004\n", (b"%x:=\n" % i for i in range(3_000_000)))]
    yield "header, MetaImage keys", [write("a.mha", b"NDims = 3\n", (b"%x=\n" % i for i in range(3_000_000)))]
    vtk = b"# vtk DataFile Version 3.0\n\nASCII\nDIMENSIONS 1 1 1\nPOINT_DATA 1\n"
    yield "header, VTK", [write("a.vtk", vtk, filling(b"ORIGIN 0 0 0\n", 20))]
    yield "header, VTI", [write("a.vti", b"<VTKFile>", filling(b"<a/>", 20))]
    yield "XML nesting", [write("a.vti", b"<VTKFile>", filling(b"<a>", 15))]
    ome = b'<OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06">'
    yield "XML nesting, OME", [write("a.companion.ome", ome, filling(b"<a>", 100))]
    yield "XML length", [write("a.companion.ome", ome, size=1025 * MIB)]
    yield "JSON nesting", [write("a.json", b"", filling(b"[", 250))]
    yield "JSON nesting, Zarr", [write("a.zarr/zarr.json", b"", filling(b"[", 250))]
    yield "JSON length", [write("a.json", b"{", size=257 * MIB)]
    yield "preset length", ["builtin:volume", "--preset", write("a.vp", b"1", size=33 * MIB)]
    yield "picture size", ["builtin:spheres", "--size", "16385x16"]
    radiance = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16384 +X 16384\n"
    yield "environment size", [scene(f'"path": {{"environment": "{write("a.hdr", radiance, size=1024 * MIB)}"}}')]
    yield "spheres", [scene('"spheres": [{"random": 250000000}, {"random": 1}], "camera": {"fov": 30}')]
    yield "atoms", [write("a.xyz", b"100000001\n\n", filling(b"H 0 0 0\n", 20))]
    yield "line of atoms", [write("a.xyz", b"1\n", filling(b"a", 20))]
    yield "cells of atoms", [write("a.csv", b"x,y,z" + b",a" * 1000, filling(b"\n1,2,3", 1))]
    blank = gzip.compress(b"\n" * MIB)
    yield "inflated atoms", [write("a.pdb.gz", b"", repeat(blank, 9000))]
    yield "inflated voxels", [write("a.nrrd", nrrd("4096 4096 4096", encoding="gzip"), repeat(blank, 1000))]
    vti = b'<VTKFile compressor="vtkZLibDataCompressor"><ImageData><Piece Extent="1 1024 1 1024 1 1024"><PointData>'
    vti += b'<DataArray type="UInt8" format="appended" offset="0"/></PointData></Piece></ImageData>'
    vti += b'<AppendedData encoding="raw">_' + struct.pack("<5I", 1, 1 << 30, 0, 4, 0)
    yield "inflated block", [write("a.vti", vti)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/raylume")
    program = parser.parse_args().program.resolve()
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, arguments in cases():
            command = [str(program), "render", *arguments, "--backend", "cpu", "-o", "out.png"]
            process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
            message = process.stderr.read().strip() if process.stderr else ""
            _, status, usage = os.wait4(process.pid, 0)
            seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6
            good = os.waitstatus_to_exitcode(status) in (1, 2) and seconds < 1 and megabytes < 200
            failed |= not good
            verdict = "    " if good else "FAIL"
            print(f"{name:24}{seconds:6.2f} s{megabytes:6.0f} MB {verdict} {message[:110]!r}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
