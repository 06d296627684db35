"""The recorder on what Debian 12's lavapipe lacks.

tools/mock-features.c stands in for it, unless TIDEMARK_DRIVERS names a newer one,
as scripts/test-newest does.
"""

import json
import os

import pytest

from lavapipe import lavapipe_env
from script import MIB

UNSUPPORTED = 77


@pytest.fixture
def driver_env(build_dir, tmp_path):
    env = lavapipe_env(build_dir)
    if "TIDEMARK_DRIVERS" in os.environ:
        return env
    (tmp_path / "mock.json").write_text(json.dumps({"file_format_version": "1.1.2", "layer": {
        "name": "VK_LAYER_TIDEMARK_mock", "type": "GLOBAL", "api_version": "1.3.0",
        "library_path": str(build_dir / "tests" / "libmock-features.so"),
        "implementation_version": "1", "description": "Pretends",
        "functions": {"vkGetInstanceProcAddr": "mock_get_instance_proc_addr",
                      "vkGetDeviceProcAddr": "mock_get_device_proc_addr"},
        "device_extensions": [{"name": name, "spec_version": "1"}
                              for name in ("VK_KHR_map_memory2", "VK_EXT_memory_budget")]}}))
    return {**env, "VK_ADD_LAYER_PATH": str(tmp_path), "VK_INSTANCE_LAYERS": "VK_LAYER_TIDEMARK_mock"}


@pytest.fixture
def record(cli, build_dir, tmp_path, driver_env):
    def record(scene):
        done = cli("record", "--output", tmp_path / "out.rmv", "--", build_dir / "tests" / "vulkan-scene",
                   scene, env=driver_env, status=None)
        if done.returncode == UNSUPPORTED and "TIDEMARK_DRIVERS" in os.environ:
            pytest.skip(f"the driver cannot do {scene}")
        assert done.returncode == 0 and cli.json("info", tmp_path / "out.rmv")["notices"] == []
        record.printed = done.stdout
        return tmp_path / "out.rmv"
    return record


def test_each_bound_part_of_a_sparse_buffer_counts(cli, record):
    path = record("sparse")
    first = cli.rows("ticks", "events", path, "--calls", "--search", "vkQueueBindSparse")[0]
    assert cli.json("state", path, "--at", first + 5000)["bound_bytes"] == 3 * MIB
    state = cli.json("state", path)
    assert (state["virtual_bytes"], state["bound_bytes"]) == (8 * MIB, 2 * MIB)


def test_each_plane_of_a_disjoint_image_counts(cli, record):
    planes = cli.rows("size_bytes allocation", "resources", record("disjoint"), "--usage", "texture")
    assert [size for size, _ in planes] == list(map(int, record.printed.split()))
    assert planes[0][1] != planes[1][1]


def test_the_second_kind_of_mapping(cli, record):
    events = cli.json("events", record("map2"), "--type", "cpu_map")
    assert [event["call"]["call"] for event in events] == ["vkMapMemory2", "vkUnmapMemory2"]


def test_budgets_are_sampled(cli, record):
    path = record("budget")
    heap_size = cli.json("info", path)["memory"]["local_bytes"]
    # The first sample can come before the driver has been asked.
    samples = cli.rows("heap_index budget_bytes", "process", path, "--heaps")[1:]
    assert len(samples) >= 2 and all(heap == 0 and 0 < budget <= heap_size for heap, budget in samples)
