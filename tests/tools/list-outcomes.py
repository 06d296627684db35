"""Usage: list-outcomes.py JUNIT_XML

Prints a line for each test in the report: passed, failed or skipped, and its name.
"""

import sys
from xml.etree import ElementTree

for case in ElementTree.parse(sys.argv[1]).iter("testcase"):
    tags = {child.tag for child in case}
    outcome = "failed" if tags & {"failure", "error"} else "skipped" if "skipped" in tags else "passed"
    print(outcome, f"{case.get('classname')}.{case.get('name')}")
