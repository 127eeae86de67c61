"""The commands, each against its own yardstick."""

import compileall
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import psutil

import patchwork_ref
from patchwork_ref.formats.files import SPEC
from tools.bench.engine import race
from tools.faults.catalogue import FAULTS, Fault
from tools.faults.engines import EXAMPLE, WITHOUT_LOAD, source_of

PROGRAM = str(Path(sys.executable).with_name("patchwork-ref"))
FIVE_RULES = ("income.new-patch-counts", "patch.cost", "turn.top-moves", "tile.any-square", "score.tie")


def runner(*command: str, stdin: Path | None = None) -> Callable[[], None]:
    def run() -> None:
        with open(stdin or os.devnull, "rb") as source:
            subprocess.run(command, stdin=source, stdout=subprocess.DEVNULL, check=True)

    return run


def time_and_memory(*command: str) -> tuple[float, float]:
    """Seconds, and the peak megabytes of the process with its children, sampled 50 times a second."""
    start, peak = perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        while child.poll() is None:
            with suppress(psutil.Error):
                root = psutil.Process(child.pid)
                peak = max(peak, sum(member.memory_info().rss for member in (root, *root.children(True))))
            sleep(0.02)
    if child.returncode:
        raise SystemExit(f"{' '.join(command)} failed")
    return perf_counter() - start, peak / 1e6


def cpu_seconds(*runners: Callable[[], object], rounds: int) -> list[float]:
    """The least CPU time of each one's child processes, with theirs."""

    def spent() -> float:
        times = os.times()
        return times.children_user + times.children_system

    return race(*runners, rounds=rounds, clock=spent)


def _passing_runs(script: Path, scratch: Path) -> Iterator[str]:
    engine = sys.executable, str(script)
    for profile in ("everything, load", *WITHOUT_LOAD):
        script.write_text(source_of([], profile), "utf-8")
        runner(PROGRAM, "check", "--transcript", str(scratch), "--", *engine)()
        requests = [line[2:] for line in scratch.read_text().splitlines(True) if line.startswith(">")]
        scratch.write_text("".join(requests))
        checking = runner(PROGRAM, "check", "--", *engine)
        whole, alone = cpu_seconds(checking, runner(*engine, stdin=scratch), rounds=3)
        (wall,) = race(checking, rounds=2)
        yield (
            f"check, {profile}: {whole / alone:.1f}× the CPU time of the engine alone "
            f"({whole:.1f} s, {alone:.1f} s); {wall:.1f} s by the clock; {len(requests):,} requests"
        )
    _, memory = time_and_memory(PROGRAM, "check", "--games", "2500", "--", sys.executable, str(EXAMPLE))
    yield f"check --games 2500: {memory:.0f} MB with its engine"


def _failing_runs(script: Path) -> Iterator[str]:
    def checking(faults: list[Fault]) -> Callable[[], object]:
        def run() -> None:
            script.write_text(source_of(faults), "utf-8")
            done = subprocess.run([PROGRAM, "check", "--", sys.executable, str(script)], capture_output=True)
            if done.returncode != bool(faults):
                raise SystemExit(f"the check of {len(faults)} faults gave the status {done.returncode}")

        return run

    five = [next(fault for fault in FAULTS if fault.rule == rule) for rule in FIVE_RULES]
    passing, *failing = cpu_seconds(*map(checking, ([], five[:1], five)), rounds=2)
    for label, seconds in zip(("one fault", "five faults"), failing, strict=True):
        yield f"check with {label}: {seconds / passing:.1f}× a passing run ({seconds:.1f} s, {passing:.1f} s)"


def measure() -> Iterator[str]:
    # As pip does on installing. An editable checkout may be compiled anew in every run.
    compileall.compile_dir(Path(patchwork_ref.__file__).parent, quiet=1)
    ours, bare = race(runner(PROGRAM, "--version"), runner(sys.executable, "-c", "pass"), rounds=20)
    yield f"--version: {ours / bare:.1f}× a bare Python ({ours * 1000:.0f} ms, {bare * 1000:.0f} ms)"
    with TemporaryDirectory() as folder:
        scratch = Path(folder, "scratch")
        yield from _passing_runs(Path(folder, "engine.py"), scratch)
        yield from _failing_runs(Path(folder, "engine.py"))
        games, runs = (SPEC / "suite" / "original.jsonl").read_text(), []
        for copies in (20, 200):
            scratch.write_text(games * copies)
            runs.append(time_and_memory(PROGRAM, "verify", str(scratch)))
        (seconds, memory), (more_seconds, more_memory) = runs
        yield (
            f"verify of ten times the games: {more_seconds / seconds:.1f}× the time, {more_memory / memory:.2f}× "
            f"the memory ({games.count(chr(10)) * 200:,} games in {more_seconds:.1f} s and {more_memory:.0f} MB)"
        )
