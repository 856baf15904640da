"""Verdicts as JUnit XML, which build servers read."""

from collections import Counter
from collections.abc import Sequence
from xml.etree import ElementTree

from bt_ai.document.element import printable
from bt_ai.testing.scenario_test import ScenarioTestResult


def junit_xml(verdicts: Sequence[ScenarioTestResult]) -> bytes:
    counts = Counter(verdict.status for verdict in verdicts)
    totals = {"tests": str(len(verdicts)), "failures": str(counts["failed"]), "errors": str(counts["error"])}
    totals["time"] = f"{sum(verdict.seconds for verdict in verdicts):.3f}"
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, name="bt-ai", skipped="0")
    for verdict in verdicts:
        path = verdict.path
        names = {"classname": ".".join(path.parent.parts[bool(path.anchor) :]) or "bt-ai", "name": path.stem}
        names = {key: printable(text) for key, text in (names | {"file": path.as_posix()}).items()}
        case = ElementTree.SubElement(suite, "testcase", names, time=f"{verdict.seconds:.3f}")
        if verdict.status != "passed":
            summary = (verdict.breaches[0].text if verdict.breaches else verdict.report).splitlines()[-1]
            tag = "failure" if verdict.status == "failed" else "error"
            ElementTree.SubElement(case, tag, message=printable(summary)).text = printable(verdict.report)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))
