"""Grades a folder of engines: `python grade.py FOLDER`. Each student's is FOLDER/NAME/adapter.py."""

import json
import sys
from pathlib import Path

import patchwork_ref

Path("reports").mkdir(exist_ok=True)
for adapter in sorted(Path(sys.argv[1]).glob("*/adapter.py")):
    report = patchwork_ref.check([sys.executable, adapter], ruleset="original", time_limit=120)
    Path("reports", f"{adapter.parent.name}.json").write_text(json.dumps(report.to_json()))
    broken = sorted({failure.rule for failure in report.failures})
    why = "stopped early" if report.stopped else ", ".join(broken)
    print(f"{adapter.parent.name}: {report.verdict}, {len(report.passed)} rules passed. {why}")
