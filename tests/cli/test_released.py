"""What release 0.1.0 stored still opens whole. That release wrote every file in tests/released."""

import gzip
import json
import shutil

import pytest

from expect import assert_has
from programs import ROOT

RELEASED = ROOT / "tests" / "released"
EDITED = [("renamed", 64), ("kept", 96), ("Größe", 640)]
ANSWERS = json.loads(gzip.decompress((RELEASED / "recording.json.gz").read_bytes()))


@pytest.mark.parametrize("name", ["rdf.rmv", "legacy.rmv", "packed.rmv.gz"])
def test_snapshots_open_and_take_another_edit(cli, tmp_path, name):
    shutil.copytree(RELEASED / "data", cli.data_dir)
    path = shutil.copyfile(RELEASED / name, tmp_path / name)
    assert cli.rows("name ticks", "snapshot", "list", path) == EDITED
    cli("snapshot", "add", path, "--name", "new")
    assert cli.rows("name ticks", "snapshot", "list", path) == [*EDITED, ("new", 3200)]


@pytest.mark.parametrize("command", ANSWERS)
def test_a_recording_gives_the_same_answers(cli, command):
    # The release did not look past wrappers for a call site.
    assert_has(cli.json(*command.split(), RELEASED / "recording.rmv", "--no-skip", "*"), ANSWERS[command])
