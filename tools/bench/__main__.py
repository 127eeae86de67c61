import sys

from tools.bench import commands, engine, filling, finding, proving, solving

PARTS = {
    "engine": engine.measure,
    "commands": commands.measure,
    "proving": proving.measure,
    "filling": filling.measure,
    "finding": finding.measure,
    "solving": solving.measure,
}

for part in sys.argv[1:] or PARTS:
    for line in PARTS[part]():
        print(line, flush=True)
