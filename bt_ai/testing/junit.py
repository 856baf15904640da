"""Test results as JUnit XML, which build servers read."""

from collections import Counter
from collections.abc import Sequence
from xml.etree import ElementTree

from bt_ai.document.element import printable
from bt_ai.testing.scenario_test import ScenarioTestResult


def junit_xml(results: Sequence[ScenarioTestResult]) -> bytes:
    counts = Counter(result.status for result in results)
    totals = {"tests": str(len(results)), "failures": str(counts["failed"]), "errors": str(counts["error"])}
    totals["time"] = f"{sum(result.seconds for result in results):.3f}"
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, name="bt-ai", skipped="0")
    for result in results:
        path = result.path
        names = {"classname": ".".join(path.parent.parts[bool(path.anchor) :]) or "bt-ai", "name": path.stem}
        names = {key: printable(text) for key, text in (names | {"file": path.as_posix()}).items()}
        case = ElementTree.SubElement(suite, "testcase", names, time=f"{result.seconds:.3f}")
        if result.status != "passed":
            summary = (result.failures[0].text if result.failures else result.report).splitlines()[-1]
            tag = "failure" if result.status == "failed" else "error"
            ElementTree.SubElement(case, tag, message=printable(summary)).text = printable(result.report)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))
