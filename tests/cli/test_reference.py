"""Real captures and an independent implementation's figures, where ../shared has them."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize("group", [
    pytest.param("read", marks=pytest.mark.slow), "snapshots", "damage", "compare", "segment", "events"])
def test_reference_figures(cli, shared, group):
    done = subprocess.run([sys.executable, shared / "tools" / "check-figures", cli.program, group],
                          env=cli.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
