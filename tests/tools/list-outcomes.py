"""Usage: list-outcomes.py JUNIT_XML

Prints a line for each test in the report: passed, failed or skipped, and its name for pytest.
"""

import sys
from xml.etree import ElementTree


def judge(results: list[ElementTree.Element]) -> str:
    tags = {result.tag for result in results}
    if tags & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in tags else "passed"


# A test that fails and then has an error in its teardown is listed twice.
tests: dict[str, list[ElementTree.Element]] = {}
for case in ElementTree.parse(sys.argv[1]).iter("testcase"):
    path = case.get("classname", "").replace(".", "/")
    tests.setdefault(f"{path}.py::{case.get('name')}", []).extend(case)
for name, results in tests.items():
    print(judge(results), name)
