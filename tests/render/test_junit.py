from xml.etree import ElementTree

from patchwork_ref.conformance.report import Failure, Report
from patchwork_ref.render.junit import junit
from tests.helpers import game


def test_the_message_says_what_went_wrong():
    failures = [Failure("patch.time", f"Patch {n} has the\ntime 2, not 3.", game([]), 3, 2) for n in (7, 14)]
    failure = ElementTree.fromstring(junit(Report(failures=failures))).find(".//failure")
    assert failure.get("message") == "Patch 7 has the time 2, not 3. (1 more under this rule)"
    assert "Patch 14" in failure.text
