"""tidemark-cli record, on the scenes of tools/vulkan-workload.c."""

import collections
import os
import pty
import signal
import subprocess

import pytest

from recording import start_waiting, wait_until
from script import MIB


def test_known_amounts_from_several_threads_are_clean_under_validation(cli, workload, output):
    done = cli("record", "--output", output, "--", workload, "known",
               env={"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation", "VK_LOADER_DEBUG": "layer"})
    assert 'Insert instance layer "VK_LAYER_KHRONOS_validation"' in done.stderr
    assert set(cli.rows("severity", "messages", output)) == {"info"}  # the layer's greeting
    assert "Never freed 16.00 MiB Resources never destroyed 8 " in " ".join(done.stderr.split())

    state = cli.json("state", output)
    assert (state["allocations"], state["virtual_bytes"], state["bound_bytes"]) == (4, 16 * MIB, 8 * MIB)
    assert cli.rows("name usage size_bytes counted_bytes", "resources", output, "--sort", "name") == [
        *[("leaked buffer", "buffer", 2 * MIB, MIB)] * 4, *[("leaked target", "render_target", MIB, MIB)] * 4,
        *[("pool", "heap", 4 * MIB, 0)] * 4]
    assert set(cli.rows("dimensions format", "resources", output, "--usage", "render_target")) == {
        ("512×512", "X8Y8Z8W8_SRGB")}

    events = cli.json("events", output)
    counts = collections.Counter(event["type"] for event in events)
    assert (counts["virtual_allocate"], counts["virtual_free"], counts["cpu_map"]) == (1004, 1000, 2000)
    allocations = [event for event in events if event["type"] == "virtual_allocate"]
    assert len({event["address"] for event in allocations}) == 1004
    assert {event["size_bytes"] for event in allocations} == {8192, 4 * MIB}
    assert [event["kind"] for event in events if event["type"] == "misc"] == ["graphics submit"]
    assert [event["description"] for event in events if event.get("resource_type") == "descriptor_pool"] == [
        {"max_sets": 3, "sizes": "7 × uniform buffer"}]

    assert cli.rows("name recorded", "snapshot", "list", output) == [("Objects", True), ("Main menu", True)]
    assert cli.rows("usage", "resources", output, "--at", "Objects") == [
        "descriptors", "command_buffer", "internal", "event"]
    info = cli.json("info", output)
    assert {notice["kind"] for notice in info["notices"]} == {"message"}
    assert (info["damaged"], info["recording_version"]) == (False, 1)
    assert info["gpu"].startswith("llvmpipe") and info["program"] == str(workload)
    assert info["gpu_family"] >= 0x8F and info["memory"]["local_bytes"] > 0 and info["computer"]["ram_bytes"]


def test_a_second_instance_continues_the_file(cli, workload, output):
    cli("record", "--output", output, "--", workload, "again")
    assert list(output.parent.iterdir()) == [output]
    assert len(cli.json("events", output, "--type", "virtual_allocate")) == 2


def test_children_get_files_of_their_own(cli, workload, output):
    done = cli("record", "--output", output, "--", "sh", "-c", f"'{workload}' fork; '{workload}' again")
    children = list(output.parent.glob("out-*.rmv"))
    assert cli.json("state", output)["virtual_bytes"] == 2 * MIB
    assert sorted(cli.json("state", child)["virtual_bytes"] for child in children) == [0, MIB]
    assert all(str(child) in done.stderr for child in children)


def test_a_killed_program_leaves_its_trace_and_timed_snapshots(cli, workload, output):
    with start_waiting(cli, workload, output, "--every", "50ms") as process:
        # The index starts with room for 16 chunks, so this sees it grow too.
        wait_until(lambda: int.from_bytes(output.read_bytes()[24:32], "little") > 17 * 64)
        os.kill(cli.json("info", output)["process_id"], signal.SIGKILL)
        assert process.wait(60) == 128 + signal.SIGKILL
    assert cli.json("state", output)["virtual_bytes"] == 3 * MIB
    assert not cli.json("info", output)["damaged"]
    assert len(cli.json("snapshot", "list", output)) >= 10


def test_snapshots_from_the_terminal_and_from_a_signal(cli, workload, output):
    keyboard, terminal = pty.openpty()

    def own_terminal():
        os.close(os.open(os.ttyname(0), os.O_RDWR))

    with start_waiting(cli, workload, output, stdin=terminal, start_new_session=True,
                       preexec_fn=own_terminal) as process:
        assert "Press Enter" in process.stderr.readline()
        os.write(keyboard, "Nivå 2\n".encode())
        assert "Nivå 2" in process.stderr.readline()
        process.send_signal(signal.SIGUSR1)
        wait_until(lambda: cli.rows("name", "snapshot", "list", output) == ["Nivå 2", "Snapshot 2"])
        process.terminate()
        assert process.wait(60) == 128 + signal.SIGTERM
    os.close(keyboard)
    os.close(terminal)


def test_an_old_trace_is_replaced_only_on_request_and_only_by_a_new_one(cli, workload, output):
    output.write_text("old")
    assert "--force" in cli("record", "--output", output, "--", workload, "again", status=3).stderr
    done = cli("record", "--force", "--output", output, "--", "sh", "-c", "exit 7", status=7)
    assert "never created a Vulkan device" in done.stderr and output.read_text() == "old"
    assert "no-such-program" in cli("record", "--force", "--output", output, "--", "no-such-program",
                                    status=3).stderr
    assert output.read_text() == "old"
    cli("record", "--force", "--output", output, "--", workload, "again")
    assert cli.json("info", output)["events"] > 0 and list(output.parent.iterdir()) == [output]


def test_a_layer_path_of_the_users_own_is_kept(cli, workload, output, tmp_path):
    script = f"echo $VK_LAYER_PATH; '{workload}' again"
    done = cli("record", "--output", output, "--", "sh", "-c", script, env={"VK_LAYER_PATH": "/their/layers"})
    assert done.stdout.endswith(":/their/layers\n") and output.exists()


@pytest.mark.slow
def test_the_installed_recorder_finds_its_layer(cli, workload, build_dir, output, tmp_path):
    subprocess.run(["meson", "install", "--no-rebuild", "--quiet", "-C", build_dir, "--destdir",
                    tmp_path / "root"], check=True)
    cli.program = next((tmp_path / "root").rglob("bin/tidemark-cli"))
    done = cli("record", "--output", output, "--", "sh", "-c", f"echo $VK_ADD_LAYER_PATH; '{workload}' again")
    assert done.stdout.startswith(str(tmp_path / "root")) and cli.json("info", output)["events"] > 0


@pytest.mark.parametrize("args", [["--", "true"], ["--output", "x"],
                                  ["--output", "x", "--every", "soon", "true"]])
def test_wrong_usage(cli, args):
    assert cli("record", *args, status=2).stderr
