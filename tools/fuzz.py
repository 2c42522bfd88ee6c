#!/usr/bin/env python3
"""Fuzzes the parsers, each until it has had so many seconds of processor time in all. See docs/testing.md.

The work folder keeps the seeds, the corpora, the findings and a ledger, so a run goes on where the last one stopped.
"""
import argparse
import hashlib
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from threading import Lock

ROOT = Path(__file__).resolve().parent.parent
MOST_BYTES = 16384
MOST_SEEDS = 300
TURN_SECONDS = 60
# Libraries in C cope with a malloc that fails, as the program does with a new that throws.
SANITIZER_OPTIONS = {
    "ASAN_OPTIONS": "quarantine_size_mb=32:allocator_may_return_null=1:max_allocation_size_mb=256",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}
# What a file must hold to be a seed, where its name does not tell.
MARKS = {
    "scene": b'"version"',
    "scene_like": b'"volumes"',
    "preset_own": b'"presets"',
    "preset_paraview": b'Points"',
    "preset_slicer": b'"volumeProperties"',
    "ome_tiff": b"OME",
}


@dataclass
class Account:
    seconds: float = 0
    executions: int = 0
    edges: int = 0
    findings: int = 0


def build(folder: Path) -> Path:
    compilers = ["-DCMAKE_C_COMPILER=clang-19", "-DCMAKE_CXX_COMPILER=clang++-19"]
    options = ["-DRAYLUME_FUZZ=ON", "-DRAYLUME_CUDA=OFF"]
    subprocess.run(["cmake", "-S", ROOT, "-B", folder, "-G", "Ninja", *compilers, *options], check=True)
    subprocess.run(["cmake", "--build", folder, "--target", "raylume-fuzz"], check=True)
    return folder / "raylume-fuzz"


def list_targets(program: Path) -> dict[str, tuple[str, ...]]:
    """Each target, with the endings of the names that it takes."""
    lines = subprocess.run([program], capture_output=True, text=True, check=True).stdout.splitlines()
    return {name: tuple(endings) for name, *endings in map(str.split, lines)}


def bundle(files: list[tuple[Path, bytes]], arguments: str = "") -> bytes:
    return arguments.encode() + b"".join(b"\n==> %s <==\n%s" % (bytes(name), data) for name, data in files)


def settings_in(value: object, key: str = "") -> Iterator[str]:
    """The keys of a scene, as `--set` takes them."""
    if key:
        yield f"{key[1:]}={json.dumps(value)}"
    if isinstance(value, (dict, list)):
        for name, member in value.items() if isinstance(value, dict) else enumerate(value[:2]):
            yield from settings_in(member, f"{key}.{name}")


def seeds_in(files: dict[Path, bytes], target: str, endings: tuple[str, ...]) -> Iterator[bytes]:
    """The bundles for a target that can be made of one test's files."""
    if target == "dicom":  # Its files have any name.
        scan = [(Path(f"{i}.dcm"), data) for i, data in enumerate(files.values()) if data[128:132] == b"DICM"]
        yield from [bundle(scan[:1]), bundle(scan[:6])] if scan else []
        return
    for name, data in files.items():
        if not name.name.lower().removesuffix(".gz").endswith(endings) or MARKS.get(target, b"") not in data:
            continue
        if target.startswith("zarr"):
            others = [other for other in files if name.parent in other.parents]
            others = sorted(others, key=lambda other: not other.name.endswith(endings))[:12]
        elif target == "stack":
            slices = [name] + [other for other in files if other.parent == name.parent and other != name][:5]
            yield bundle([(Path(each.name), files[each]) for each in slices])
            continue
        else:
            others = [other for other in files if other.stem == name.stem or os.fsencode(other.name) in data]
            others += [other for other in files if target in ("nrrd", "metaimage") and b"%" in data[:400]][:8]
        parts = [(name, data)] + [(other, files[other]) for other in dict.fromkeys(others) if other != name]
        yield bundle(parts)
        if target == "scene":
            try:
                settings = list(settings_in(json.loads(data)))
            except (ValueError, RecursionError):
                continue
            yield bundle(parts, "\n".join(random.sample(settings, min(len(settings), 3))))
        if target == "raw":
            yield bundle(parts, f"{len(data)}x1x1:uint8:be")


def make_seeds(kept: Path, work: Path, targets: dict[str, tuple[str, ...]]) -> None:
    found: dict[str, set[bytes]] = {target: set() for target in targets}
    for folder in sorted(kept.iterdir()):
        files = {path.relative_to(folder): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}
        for target, endings in targets.items():
            found[target].update(seed for seed in seeds_in(files, target, endings) if len(seed) <= MOST_BYTES)
    for target, seeds in found.items():
        corpus = work / "corpus" / target
        corpus.mkdir(parents=True, exist_ok=True)
        chosen = random.sample(sorted(seeds), min(len(seeds), MOST_SEEDS))
        for seed in chosen + [path.read_bytes() for path in (ROOT / "tests/fuzz/regressions").glob(f"{target}-*")]:
            (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
        print(f"{target}: {len(chosen)} seeds")


def take_turn(program: Path, work: Path, target: str, seconds: int) -> Account:
    corpus, findings = work / "corpus" / target, work / "findings"
    if not any(corpus.glob("*")):  # It would never hit on a file name that the target takes.
        sys.exit(f"{target} has no seeds: a test must write such a file")
    findings.mkdir(exist_ok=True)
    command = [str(program), str(corpus), f"-artifact_prefix={findings}/{target}-", f"-max_total_time={seconds}"]
    command += [f"-max_len={MOST_BYTES}", "-timeout=120", "-report_slow_units=120", "-print_final_stats=1"]
    memory = "/dev/shm" if os.path.isdir("/dev/shm") else None
    with tempfile.TemporaryDirectory(dir=memory) as scratch, tempfile.TemporaryFile() as output:
        environment = SANITIZER_OPTIONS | os.environ
        environment |= {"RAYLUME_FUZZ_TARGET": target, "TMPDIR": scratch}
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        output.seek(0)
        log = output.read().decode(errors="replace")

    def last(pattern: str) -> str:
        return str((["0"] + re.findall(pattern, log))[-1])

    if status != 0:
        report = Path(last(r"Test unit written to (\S+)") + ".log") if "unit written" in log else findings / target
        report.write_text(log[-20000:])
        print(f"{target}: see {report}", flush=True)
    executions = int(last(r"number_of_executed_units: (\d+)"))
    return Account(usage.ru_utime + usage.ru_stime, executions, int(last(r"cov: (\d+)")), int(status != 0))


def fuzz(program: Path, work: Path, targets: list[str], seconds: float, turn: int, jobs: int) -> bool:
    """Gives each turn to the target that has had least. One with a finding is left alone. True if none had any."""
    ledger_file = work / "ledger.json"
    stored = json.loads(ledger_file.read_text()) if ledger_file.exists() else {}
    ledger = {name: Account(**stored.get(name, {})) for name in [*stored, *targets]}
    waiting, failed, lock = set(targets), set[str](), Lock()

    def work_through() -> None:
        while True:
            with lock:
                target = min(waiting, key=lambda name: (ledger[name].seconds, name), default=None)
                if target is None or ledger[target].seconds >= seconds:
                    return
                waiting.remove(target)
            account = ledger[target]
            done = take_turn(program, work, target, min(turn, int(seconds - account.seconds) + 1))
            with lock:
                account.seconds += done.seconds
                account.executions += done.executions
                account.edges = done.edges or account.edges
                account.findings += done.findings
                (failed if done.findings else waiting).add(target)
                ledger_file.write_text(json.dumps({name: asdict(each) for name, each in ledger.items()}, indent=1))

    with ThreadPoolExecutor(jobs) as pool:
        for job in [pool.submit(work_through) for _ in range(jobs)]:
            job.result()
    print(f"{'target':16}{'seconds':>9}{'executions':>12}{'edges':>7}{'findings':>10}")
    for name, each in ledger.items():
        print(f"{name:16}{each.seconds:9.0f}{each.executions:12}{each.edges:7}{each.findings:10}")
    return not failed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help="all, unless named")
    parser.add_argument("--seconds", type=float, default=600, help="of processor time for each target, in all runs")
    parser.add_argument("--turn", type=int, default=TURN_SECONDS, help="seconds before another target goes on")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--work", type=Path, default=ROOT / "build-fuzz/work")
    parser.add_argument("--program", type=Path, help="a raylume-fuzz that is built already")
    parser.add_argument("--seeds", type=Path, help="what tests kept under RAYLUME_TEST_KEEP; else ./check runs, once")
    asked = parser.parse_args()

    program = (asked.program or build(ROOT / "build-fuzz")).resolve()
    work = asked.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    targets = list_targets(program)
    if unknown := set(asked.targets) - set(targets):
        parser.error(f"there is no target {', '.join(unknown)}; there are {', '.join(targets)}")
    if asked.seeds:
        make_seeds(asked.seeds, work, targets)
    elif not (work / "corpus").exists():
        with tempfile.TemporaryDirectory() as kept:
            environment = os.environ | {"RAYLUME_TEST_KEEP": kept, "RAYLUME_TEST_DATA": ""}
            subprocess.run([ROOT / "check", "-E", "EveryBackend"], env=environment, check=True)
            make_seeds(Path(kept), work, targets)
    return 0 if fuzz(program, work, asked.targets or list(targets), asked.seconds, asked.turn, asked.jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
