"""What Windows does in its own way: finding a program, ending its children, and the console."""

import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from patchwork_ref.conformance.protocol.children import find_program
from patchwork_ref.conformance.protocol.process import EngineProcess
from tests.helpers import ROOT, SIMPLE

pytestmark = pytest.mark.windows
only_on_windows = pytest.mark.skipif(sys.platform != "win32", reason="`make windows` runs it")


@pytest.mark.parametrize(
    ("files", "name", "found"),
    [
        (["first/engine.bat", "second/engine.exe"], "engine", "first/engine.bat"),
        (["first/engine.bat", "first/engine.exe"], "engine", "first/engine.exe"),
        (["engine.cmd", "first/engine.exe"], "engine", "engine.cmd"),
        (["first/engine.bat", "second/engine.exe"], "engine.exe", "second/engine.exe"),
        (["first/engine", "first/engine.js", "second/engine.cmd"], "engine", "second/engine.cmd"),
        (["gradlew", "gradlew.bat", "first/gradlew.exe"], "./gradlew", "gradlew.bat"),
        (["first/engine-1.2.exe"], "engine-1.2", "first/engine-1.2.exe"),
    ],
)
def test_a_program_is_found_folder_by_folder(tmp_path, monkeypatch, files, name, found):
    for file in files:
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).touch(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.pathsep.join(str(tmp_path / folder) for folder in ("first", "second")))
    assert Path(find_program(name)).samefile(found)


@only_on_windows
def test_a_correct_engine_behind_a_batch_file_passes(cli, tmp_path):
    (tmp_path / "engine.bat").write_text(f"@{subprocess.list2cmdline(SIMPLE)}\n")
    assert cli("check", "--case", "0", "--", "engine").returncode == 0


def ends(pid):
    deadline = time.monotonic() + 20
    while psutil.pid_exists(pid) and time.monotonic() < deadline:
        time.sleep(0.1)
    return not psutil.pid_exists(pid)


SLEEPER = "import subprocess, sys; print(subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(90)']).pid)"


@only_on_windows
def test_a_child_whose_parent_has_gone_is_ended():
    engine = EngineProcess([sys.executable, "-c", SLEEPER])
    assert engine.has_exited(60)
    child = int(engine.receive(60))
    assert psutil.pid_exists(child)
    engine.stop()
    assert ends(child)


@only_on_windows
def test_the_engine_does_not_outlive_a_runner_that_is_killed(tmp_path):
    engine = "import os, time; open('pid', 'w').write(str(os.getpid())); time.sleep(90)"
    command = [
        sys.executable,
        "-m",
        "patchwork_ref",
        "check",
        "--timeout",
        "90",
        "--",
        sys.executable,
        "-c",
        engine,
    ]
    noted = tmp_path / "pid"
    with subprocess.Popen(command, cwd=tmp_path) as runner:
        while runner.poll() is None and not (noted.exists() and noted.read_text()):
            time.sleep(0.1)
        runner.kill()
    assert ends(int(noted.read_text()))


# Runs a command on a console that cannot be asked to obey codes, and saves what the screen then holds.
ON_AN_OLD_CONSOLE = """
import ctypes, msvcrt, sys
import colorama.ansitowin32
from patchwork_ref.cli import common, main

colorama.ansitowin32.enable_vt_processing = lambda descriptor: False

@main.main.result_callback()
def photograph(status):
    common.show_progress("a long line of progress")
    common.show_progress("short")
    screen = ctypes.c_void_p(msvcrt.get_osfhandle(1))
    text, colours, count = ctypes.create_unicode_buffer(4001), (ctypes.c_ushort * 4000)(), ctypes.c_ulong()
    ctypes.windll.kernel32.ReadConsoleOutputCharacterW(screen, text, 4000, 0, ctypes.byref(count))
    ctypes.windll.kernel32.ReadConsoleOutputAttribute(screen, colours, 4000, 0, ctypes.byref(count))
    with open("screen", "w", encoding="utf-8") as file:
        print(colours[text.value.index("PASS")] & 7, *text.value.split(), file=file)

main.run()
"""
GREEN = "2"


@only_on_windows
def test_an_old_console_gets_colour_and_progress_and_no_codes(tmp_path):
    table = ROOT / "spec" / "patches.json"
    subprocess.run(
        [sys.executable, "-c", ON_AN_OLD_CONSOLE, "table", table],
        cwd=tmp_path,
        env={name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "TERM")},
        creationflags=subprocess.CREATE_NO_WINDOW,
        timeout=100,
    )
    colour, *words = (tmp_path / "screen").read_text("utf-8").split()
    assert (colour, words[-1]) == (GREEN, "short")
    assert "progress" not in words
    assert not any("[" in word for word in words)
