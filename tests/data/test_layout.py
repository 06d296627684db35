"""What the build cannot enforce of docs/architecture.md."""

import collections
import graphlib
import re

import pytest

from programs import ROOT


def test_no_files_of_the_recorder_include_each_other_in_a_circle():
    includes = collections.defaultdict(set)
    for path in (ROOT / "src" / "record").rglob("*.[ch]"):
        includes[path.stem] |= set(re.findall(r'([\w-]+)\.h"', path.read_text())) - {path.stem}
    assert len(list(graphlib.TopologicalSorter(includes).static_order())) > 10


@pytest.mark.parametrize("folder", ["trace", "timeline", "snapshot", "events", "compare", "cli", "app"])
def test_the_formats_headers_are_out_of_reach(build_dir, folder):
    commands = re.findall(rf'"command": "(.* -o src/{folder}/\S+ -c \S+\.c)"',
                          (build_dir / "compile_commands.json").read_text())
    assert commands and not [command for command in commands
                             if re.search(r"-I\S*src/(format|rmv)\b", command)]
