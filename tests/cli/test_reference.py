"""Real captures and an independent implementation's figures, where ../shared has them."""

import subprocess
import sys

import pytest

import drivers
from lavapipe import lavapipe_env


@pytest.mark.parametrize("group", [
    pytest.param("read", marks=pytest.mark.slow), "snapshots", "damage", "compare", "segment", "events",
    "mesa", "peak", "families", "findings", "pytorch", "vma", "gates", "rises", "summary", "training"])
def test_reference_figures(cli, shared, group):
    done = subprocess.run([sys.executable, shared / "tools" / "check-figures", cli.program, group],
                          env=cli.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("group", [
    "nothing-lost", "recorder", "families", "findings", "gates", "rises", "summary", "uses"])
def test_reference_scenes(cli, shared, build_dir, group):
    done = subprocess.run([sys.executable, shared / "tools" / "check-scenes", cli.program, group],
                          env={**cli.env, **lavapipe_env(build_dir)}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.slow
def test_reference_drivers(cli, shared, build_dir):
    drivers.on("navi21", build_dir / "tests" / "vulkan-scene")
    done = subprocess.run([sys.executable, shared / "tools" / "check-scenes", cli.program, "drivers"],
                          env={**cli.env, "DRIVERS": str(drivers.FOLDER)}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
