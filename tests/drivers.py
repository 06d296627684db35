"""The drivers that scripts/fetch-drivers unpacks. TIDEMARK_FETCHED_DRIVERS names another such folder."""

import functools
import os
import subprocess

import pytest

from programs import ROOT

FOLDER = ROOT / os.environ.get("TIDEMARK_FETCHED_DRIVERS", "build-drivers")


@functools.cache
def works(gpu, *probe):
    return (FOLDER / "on").exists() and subprocess.run(
        [FOLDER / "on", gpu, *probe], capture_output=True).returncode == 0


def on(gpu, scene_program):
    """What to put before a command. Skips the test if that GPU does not work even without the recorder."""
    if not scene_program.exists() or not works(gpu, scene_program, "device"):
        pytest.skip(f"needs {gpu} from scripts/fetch-drivers")
    return [FOLDER / "on", gpu]
