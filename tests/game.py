"""Records tools/vulkan-game.c, and finds the lines that its comments mark."""

from pathlib import Path

import pytest

from lavapipe import lavapipe_env

SOURCE = Path(__file__).resolve().parent / "tools" / "vulkan-game.c"


def line_of(marker):
    number, = [number for number, line in enumerate(SOURCE.read_text().splitlines(), 1)
               if line.endswith(f"/* {marker} */")]
    return number


def site(function, marker):
    return f"{function} (vulkan-game.c:{line_of(marker)})"


def record(cli, build_dir, path, *options, program=None, stacks=True, env=None):
    program = program or build_dir / "tests" / "vulkan-game"
    done = cli("record", "--output", path, *["--stacks"] * stacks, "--", program, *options,
               env={**lavapipe_env(build_dir), **(env or {})}, status=None)
    if done.returncode == 77:
        pytest.skip("needs a driver that refuses a petabyte")
    assert done.returncode == 0, done.stderr
    return path
