"""The example engine, misbehaving as a process: `python unruly.py MODE [FILE for process ids]`.

It needs nothing but the standard library, so that it starts quickly.
"""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "examples"))
from simple_engine import FEATURES, Engine

# Built positions would only make each run longer.
FEATURES.remove("load")

# Each mode, the rule that it breaks, and how. A mode with no rule is correct.
MODES = {
    "crash": ("protocol.stays-up", "The engine crashes on leather."),
    "crash-off-quilt": ("protocol.stays-up", "A patch above the top row crashes the engine."),
    "quit": ("protocol.stays-up", "The engine exits when a game ends."),
    "orphan": ("protocol.stays-up", "The engine dies, and a child of it holds the pipe open."),
    "hang": ("protocol.answers", "The engine hangs on leather."),
    "hang-on-moves": ("protocol.answers", "Listing the moves never ends."),
    "stderr-flood": ("protocol.answers", "The engine writes to standard error for ever."),
    "no-newline": ("protocol.answers", "A reply has no line end."),
    "flush-hello-only": ("protocol.flush", "Only the first reply is flushed."),
    "debug": ("protocol.one-line", "Debug text goes to standard output."),
    "banner": ("protocol.one-line", "A banner comes before the first reply."),
    "pretty": ("protocol.one-line", "States are pretty-printed."),
    "twice": ("protocol.one-line", "Each state is printed twice."),
    "endless": ("protocol.one-line", "A line never ends."),
    "null": ("protocol.reply-fields", "`buttons` is `null`."),
    "true": ("protocol.reply-fields", "`turn` is `true` for player 1."),
    "text": ("protocol.reply-fields", "Numbers are sent as strings."),
    "linger": ("protocol.exits", "The engine ignores the end of its input."),
    "chatty": ("", "It logs every request at length to standard error."),
    "helper": ("", "It leaves a child running."),
    "windows": ("", "It writes a byte-order mark, CRLF and 5.0 for 5."),
    "one-at-a-time": ("", "It takes whatever one read returns for one request."),
}
SLEEP = [sys.executable, "-c", "import time; time.sleep(60)"]
SUBSTITUTIONS = {
    "null": ('"buttons": 7', '"buttons": null'),
    "true": ('"turn": 1', '"turn": true'),
    "text": ('"time": 0', '"time": "0"'),
    "windows": ('"buttons": 5,', '"buttons": 5.0,'),
}


def forever(action: Callable[[], object]) -> None:
    while True:
        action()


def note(pid: int) -> None:
    for path in sys.argv[2:]:
        with open(path, "a") as pids:
            print(pid, file=pids)


def on_leather(mode: str) -> None:
    if mode == "crash":
        raise KeyError("no such \x1b[31mleather <b>&")
    if mode == "orphan":
        note(subprocess.Popen(SLEEP).pid)
        os._exit(3)
    if mode == "hang":
        time.sleep(60)
    if mode == "stderr-flood":
        forever(lambda: sys.stderr.write("noise " * 10_000))
    if mode == "endless":
        forever(lambda: sys.stdout.write("x" * 100_000))
    if mode == "debug":
        print("sewing leather")


def main(mode: str) -> None:
    engine = Engine()
    note(os.getpid())
    if mode == "helper":
        note(subprocess.Popen(SLEEP, start_new_session=True).pid)
    sys.stdout.buffer.write({"banner": b"Patchwork 1.0\n", "windows": b"\xef\xbb\xbf"}.get(mode, b""))
    lines = iter(lambda: os.read(0, 1 << 16).decode(), "") if mode == "one-at-a-time" else sys.stdin
    # Buffered whatever the environment says, as most languages' output is.
    with open(1, "w", buffering=1 << 20, newline="", closefd=False) as output:
        sys.stdout.flush()
        sys.stdout = output
        for line in lines:
            request = json.loads(line)
            greeting = request["cmd"] == "hello"
            if request.get("move", "").startswith("leather"):
                on_leather(mode)
            if mode == "crash-off-quilt" and re.search("[a-i]0", request.get("move", "")):
                raise IndexError(-1)
            if mode == "hang-on-moves" and request["cmd"] == "moves":
                time.sleep(60)
            if mode == "chatty":
                print(line * 20, file=sys.stderr)
            reply = engine(request)
            text = json.dumps(reply, indent=2 if mode == "pretty" and not greeting else None)
            text = text.replace(*SUBSTITUTIONS.get(mode, ("", "")))
            end = "\r\n" if mode == "windows" else "" if mode == "no-newline" and not greeting else "\n"
            output.write((text + end) * (2 if mode == "twice" and "state" in reply else 1))
            if mode != "never-flush" and (greeting or mode != "flush-hello-only"):
                output.flush()
            if mode == "quit" and not greeting and engine.game.over:
                return
    if mode == "linger":
        time.sleep(60)


if __name__ == "__main__":
    main(sys.argv[1])
