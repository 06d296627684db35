"""The layer for 32-bit programs."""

import subprocess

import pytest

import drivers
from script import MIB


@pytest.mark.slow
@pytest.mark.parametrize("scene, options", [("objects", ["--stacks"]), ("dxvk", []), ("level", [])])
def test_it_records_what_the_other_does(cli, build_dir, tmp_path, scene, options):
    def record(gpu, program):
        path = tmp_path / f"{program.name}.rmv"
        command = cli.command("record", *options, "--output", path, "--", program, scene)
        subprocess.run([*drivers.on(gpu, program), *command], env=cli.env, check=True, capture_output=True)
        assert cli.json("info", path)["notices"] == []
        return (cli.rows("name usage size_bytes", "resources", path, "--from", "start", "--to", "end"),
                cli.rows("call", "events", path, "--calls"))

    gpu = "navi31" if scene == "level" else "lavapipe"
    resources, calls = record(f"{gpu}-32", build_dir / "tests" / "vulkan-scene32")
    assert (resources, calls) == record(gpu, build_dir / "tests" / "vulkan-scene")
    assert len(calls) > 5 and (scene != "dxvk" or ("wall", "texture", 4 * MIB) in resources)
