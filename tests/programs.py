"""Runs the system's programs."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def run(*command, **env):
    """Both outputs of a command that must succeed."""
    done = subprocess.run(command, env={**os.environ, "LC_ALL": "C.UTF-8", **env}, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 0, done.stdout
    return done.stdout
