"""The recorder on what only hardware has, with tools/mock-gpu.c in its place."""

import pytest

import mock_layer
from lavapipe import lavapipe_env
from script import MIB

TERRAIN = 0xffff_8001_0000_0000
PARTICLES = TERRAIN + 64 * MIB
READ, FAULTING_INSTRUCTION = 1, 6
REPORT, FAULT = "VK_EXT_device_address_binding_report", "VK_EXT_device_fault"
IN_FLIGHT = [["World", "Frame 3", "Shadows"], ["World", "Frame 3", "Blur"]]


@pytest.fixture
def record(cli, build_dir, tmp_path):
    def record(scene, *options, **env):
        env = {**lavapipe_env(build_dir), **mock_layer.write_manifest(build_dir, tmp_path, "gpu"), **env}
        record.printed = cli("record", *options, "--output", tmp_path / "out.rmv", "--",
                             build_dir / "tests" / "vulkan-scene", scene, env=env).stdout
        return tmp_path / "out.rmv"
    return record


@pytest.mark.parametrize("env, heap", [({}, "invisible"), ({"MOCK_RESIZABLE_BAR": "1"}, "local")])
def test_a_refusal_has_the_heap_the_budget_and_the_named_memory(cli, record, env, heap):
    path = record("fill", **env)
    [finding] = cli.json("findings", path, "--kind", "out_of_memory")
    assert (finding["heap"], finding["name"], finding["cause"]) == (heap, "world", "full")
    assert "had 61.00 MiB in that heap" in finding["detail"]
    assert "counted 61.00 MiB in use, of a budget of 64.00 MiB" in finding["detail"]
    assert "“world” (60.00 MiB), “props” (1.00 MiB)" in finding["detail"]
    assert cli.rows("heap_index heap", "process", path, "--heaps")[:2] == [(0, heap), (1, "host")]


def test_a_limit_on_a_heap_that_the_gpu_lacks_checks_nothing(cli, record):
    path = record("level", MOCK_RESIZABLE_BAR="1")
    cli("check", path, "--max-heap", "invisible=1MiB", status=2)
    cli("check", path, "--max-heap", "invisible=1MiB", "--max-heap", "local=1MiB", status=1)


def test_allocations_have_their_types_and_heaps(cli, record):
    rows = cli.rows("memory_type heap_index heap", "allocations", record("level"), "--at", "loaded")
    assert [row for row in rows if row[2] != "unspecified"] == [
        (0, 0, "invisible"), (3, 2, "local"), (1, 1, "host")]


def test_the_drivers_memory_has_sizes_and_is_not_left_over(cli, record):
    path = record("level")
    rows = cli.rows("name usage size_bytes", "resources", path, "--at", "loaded")
    assert [row for row in rows if row[0] and row[1] != "buffer"] == [
        ("Driver memory", "internal", 704), ("materials", "descriptors", 32768),
        *[("Driver memory for commands", "command_buffer", 16384)] * 3]
    assert cli.json("state", path, "--at", "unloaded")["virtual_bytes"] == 4096 + 3 * 16384
    assert cli.json("state", path)["virtual_bytes"] == 0
    assert cli.json("findings", path) == [] and cli.json("info", path)["notices"] == []
    cli("check", path, "--max-allocations", 3)


def test_without_reports_addresses_are_the_recorders(cli, record):
    path = record("level", MOCK_WITHOUT=REPORT)
    assert cli.json("info", path)["addresses"] == "recorder"
    assert cli.json("state", path, "--at", "loaded")["virtual_bytes"] == 34 * MIB


def test_two_devices_with_the_same_addresses_stay_apart(cli, record):
    path = record("second-device")
    assert cli.rows("name counted_bytes", "resources", path, "--usage", "buffer") == [
        ("first", MIB), ("second", MIB)]
    assert cli.json("info", path)["notices"] == []


def test_the_program_sees_nothing_of_the_extensions(record):
    record("curious")
    assert record.printed == "0 hidden\n0 seen\n"


@pytest.mark.parametrize("fault, env, cause, name, title", [
    (f"{READ} {PARTICLES + 100} 4096", {}, "freed", "particles", "“particles” after it was destroyed"),
    (f"{READ} {TERRAIN + 100} 1", {"SCENE_WAIT": "semaphore"}, "live", "terrain", "which was alive"),
    (f"{READ} {TERRAIN + MIB + 8192} 4096", {}, "outside", "terrain", "past the end of “terrain”"),
    (f"{READ} {TERRAIN + MIB + 8192} {2 * MIB}", {}, "live", "terrain", "which was alive"),
    (f"{READ} 0 4096", {}, "outside", None, "a null address"),
    ("0", {}, "hang", None, "The GPU hung,"),
    (f"{FAULTING_INSTRUCTION} {TERRAIN} 1", {}, "unknown", None, "hung or faulted"),
    (f"{READ} {1 << 32} 4096", {"MOCK_WITHOUT": REPORT}, "unknown", None, "The GPU faulted,"),
    (f"{READ} {TERRAIN} 4096", {"MOCK_WITHOUT": FAULT}, "unknown", None, "hung or faulted"),
])
def test_a_lost_device_is_a_crash(cli, record, fault, env, cause, name, title):
    [crash] = cli.json("findings", record("lost", SCENE_FAULT=fault, **env), "--kind", "crash")
    assert (crash["cause"], crash["name"], crash["markers"]) == (cause, name, IN_FLIGHT)
    assert title in crash["title"] and record.printed == "-4\n"


def test_a_recorded_crash_answers_what_a_dump_does(cli, record):
    path = record("lost", "--stacks", SCENE_FAULT=f"{READ} {PARTICLES} 4096")
    assert "particles" in cli.rows("name", "address", path, "fault")
    assert cli.rows("name depth", "markers", path) == [
        ("World", 0), ("Frame 3", 1), ("Shadows", 2), ("Blur", 2)]
    cli("findings", path, "--fail", "--kind", "crash", status=1)
    assert cli("snapshot", "add", path, "--name", "After", "--at", "end").stderr.count("crash dump") == 0


def test_slow_memory(cli, record):
    path = record("slow")
    assert sorted(cli.rows("name count size_bytes heap", "findings", path, "--kind", "slow_memory")) == [
        ("screenshot *", 2, 4 * MIB, "host"), ("target on the host", 1, 4 * MIB, "host")]


def test_newer_calls(cli, record):
    path = record("newer", MOCK_WITHOUT=REPORT)
    rows = cli.rows("name usage counted_bytes", "resources", path, "--at", "all")
    assert [row for row in rows if row[0]] == [
        ("bound", "buffer", MIB), ("failed", "buffer", 0), ("heap", "descriptors", MIB),
        ("Video session", "internal", 3 * MIB)]
    assert cli.json("state", path)["bound_bytes"] == 2 * MIB
    assert "VkAccelerationStructureKHR" in cli.rows("kind", "resources", path, "--objects", "--by", "kind")
    assert (1, 1) in cli.rows("draws dispatches", "frames", path, "--work")


def test_the_drivers_memory_does_not_make_a_run_long_enough_to_judge(cli, record):
    cli("findings", record("overfull"), "--kind", "leak", "--fail", status=2)


def test_the_drivers_memory_alone_is_no_allocation(cli, record, build_dir, tmp_path):
    old = record("level").read_bytes()
    env = {**lavapipe_env(build_dir), **mock_layer.write_manifest(build_dir, tmp_path, "gpu")}
    cli("record", "--force", "--output", tmp_path / "out.rmv", "--", build_dir / "tests" / "vulkan-workload",
        "idle", env=env, status=3)
    assert (tmp_path / "out.rmv").read_bytes() == old
    idle, = tmp_path.glob("out-*.rmv")
    assert cli.json("info", idle)["peak_virtual_bytes"] > 0
    cli("check", idle, "--max-allocations", 1, status=2)
