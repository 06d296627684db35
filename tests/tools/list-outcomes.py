"""Usage: list-outcomes.py JUNIT_XML

Prints a line for each test in the report: passed, failed, skipped or timed-out, and its name for pytest.
A test of the window has timed out if it waited in vain, and the program then quit cleanly.
"""

import sys
from xml.etree import ElementTree


def judge(name: str, results: list[ElementTree.Element]) -> str:
    faults = [result for result in results if result.tag in ("failure", "error")]
    if not faults:
        return "skipped" if any(result.tag == "skipped" for result in results) else "passed"
    waited = all(fault.tag == "failure" and fault.get("message", "").startswith("AssertionError: Timed out.")
                 for fault in faults)
    return "timed-out" if waited and name.startswith("tests/gui/") else "failed"


# A test that fails and then has an error in its teardown is listed twice.
tests: dict[str, list[ElementTree.Element]] = {}
for case in ElementTree.parse(sys.argv[1]).iter("testcase"):
    path = case.get("classname", "").replace(".", "/")
    tests.setdefault(f"{path}.py::{case.get('name')}", []).extend(case)
for name, results in tests.items():
    print(judge(name, results), name)
