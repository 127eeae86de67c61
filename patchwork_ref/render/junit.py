"""A report as JUnit XML, with a test for each rule."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.formats.rulebook import rules, section_of
from patchwork_ref.render.safety import printable
from patchwork_ref.render.text import failure_body, rerun

# The test that fails when a run is no pass, though no rule failed.
WHOLE_RUN = "run"


def _headline(failures: list[Failure]) -> str:
    first, *others = failures
    more = f" ({len(others)} more under this rule)" if others else ""
    return printable(" ".join(first.to_json().message.split())) + more


def outcomes(report: Report) -> dict[str, tuple[str, str] | None]:
    """For each rule of the run: `None` if it passed, or else "failure", "known" or "skipped", and why.

    The first line of the why can stand alone.
    """
    found: dict[str, tuple[str, str] | None] = dict.fromkeys(report.passed)
    for group, why in (
        (report.unchecked, "the run could not see this rule"),
        (report.partly_checked, "it is right so far, but not every case was seen"),
        (report.hidden, "a wrong reply could be breaking it"),
    ):
        found |= dict.fromkeys(group, ("failure" if report.strict else "skipped", f"unchecked: {why}"))
    found |= {
        failure.rule: ("known", f"a known failure: {_headline([failure])}")
        for failure in report.known_failures
    }
    for entry in report.fixed:
        found[entry.split()[0]] = ("failure", f"{entry} is listed as a known failure, but passes")
    for rule in {failure.rule for failure in report.failures}:
        failures = [failure for failure in report.failures if failure.rule == rule]
        bodies = [
            f"{failure_body(failure, ids=report.ids)}\n\n{rerun(failure)}".rstrip() for failure in failures
        ]
        parts = [
            _headline(failures),
            f"The rule: {rules()[rule].statement}",
            *map(printable, report.warnings),
            *bodies,
        ]
        found[rule] = ("failure", "\n\n".join(parts))
    in_order = {rule: found[rule] for rule in rules() if rule in found}
    if not report.holds and not any(outcome and outcome[0] == "failure" for outcome in found.values()):
        in_order[WHOLE_RUN] = (
            "failure",
            printable(f"{report.verdict}: {report.stopped or 'no selected rule could be seen'}"),
        )
    return in_order


def junit(report: Report) -> str:
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name=f"patchwork-ref: {printable(report.engine)}", errors="0")
    found = outcomes(report)
    suite.set("time", f"{report.seconds:.3f}")
    for rule, outcome in found.items():
        # The rules share their games, so they share the time.
        time = f"{report.seconds / len(found):.3f}"
        case = SubElement(suite, "testcase", classname=section_of(rule), name=rule, time=time)
        if outcome:
            kind, text = outcome
            tag = "failure" if kind == "failure" else "skipped"
            SubElement(case, tag, message=text.partition("\n")[0]).text = text
    for name, path in (("tests", "testcase"), ("failures", "*/failure"), ("skipped", "*/skipped")):
        suite.set(name, str(len(suite.findall(path))))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
