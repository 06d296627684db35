"""Runs the C tests of what the command line cannot reach."""

import subprocess
from pathlib import Path

import pytest


@pytest.mark.parametrize("name", sorted(source.stem for source in Path(__file__).parent.glob("test-*.c")))
def test_unit(build_dir, name):
    done = subprocess.run([build_dir / "tests" / "unit" / name], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0 and "\nok 1 " in done.stdout, done.stdout + done.stderr
