#!/usr/bin/env python3
"""Renders the README's gallery from the scenes in assets/gallery.

The scenes name their data by file name alone, and docs/gallery.md says where to get it. Other arguments go to
`raylume render`: --backend, --spp and so on.
"""
import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def link_data(scene: Path, data: Path) -> None:
    """Puts each file that the scene names beside it."""
    settings = json.loads(scene.read_text(encoding="utf-8"))
    for entry in settings.get("volumes", []) + settings.get("spheres", []):
        link = scene.with_name(entry["path"])
        found = next(data.rglob(link.name), None)
        if found is None:
            sys.exit(f"{data}: there is no {link.name} in it, which {scene.name} shows")
        if not link.is_symlink():
            link.symlink_to(found.resolve())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds the data files, at any depth")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "raylume")
    parser.add_argument("--out", type=Path, default=ROOT / "docs" / "images" / "gallery")
    parser.add_argument("--size", default="720x720")
    options, rest = parser.parse_known_args()

    options.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        for saved in sorted((ROOT / "assets" / "gallery").glob("*.json")):
            scene = Path(shutil.copy(saved, folder))
            link_data(scene, options.data)
            picture = options.out / f"{scene.stem}.png"
            command = [options.program.resolve(), "render", scene, "--size", options.size, "-o", picture, *rest]
            if subprocess.run(command).returncode != 0:
                sys.exit(1)


if __name__ == "__main__":
    main()
