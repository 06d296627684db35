"""The recorder on what Debian 12's lavapipe lacks. scripts/test-newest has a driver that runs these."""

import pytest

from lavapipe import lavapipe_env
from script import MIB

UNSUPPORTED = 77


@pytest.fixture
def record(cli, build_dir, tmp_path):
    def record(scene):
        done = cli("record", "--output", tmp_path / "out.rmv", "--", build_dir / "tests" / "vulkan-features",
                   scene, env=lavapipe_env(build_dir), status=None)
        if done.returncode == UNSUPPORTED:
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
