"""Grades a folder of engines: `python grade.py FOLDER`. Each student's is FOLDER/NAME/adapter.py."""

import sys
from pathlib import Path

import patchwork_ref

for adapter in sorted(Path(sys.argv[1]).glob("*/adapter.py")):
    report = patchwork_ref.check([sys.executable, adapter], ruleset="original", time_limit=120)
    broken = sorted({failure.rule for failure in report.failures})
    why = "stopped early" if report.stopped else ", ".join(broken)
    print(f"{adapter.parent.name}: {report.verdict}, {len(report.passed)} rules passed. {why}")
