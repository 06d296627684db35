"""Runs each fuzz target on its seeds, and on every input that once made it fail."""

import subprocess
from pathlib import Path

import pytest

import seeds


@pytest.mark.parametrize("target", seeds.TARGETS)
def test_seeds_and_findings(build_dir, tmp_path, target):
    inputs = seeds.write_seeds(build_dir, target, tmp_path)
    inputs += Path(__file__).parent.glob(f"findings/{target}/*")
    done = subprocess.run([build_dir / "tests" / "fuzz" / f"fuzz-{target}", *inputs], capture_output=True,
                          text=True, errors="replace", timeout=120)
    assert done.returncode == 0 and done.stdout.count("Running") == len(inputs), done.stdout + done.stderr
