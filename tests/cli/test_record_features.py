"""The recorder on what Debian 12's lavapipe lacks.

tools/mock-features.c stands in for it, unless TIDEMARK_DRIVERS names a newer one,
as scripts/test-newest does.
"""

import os
from unittest.mock import ANY

import pytest

import mock_layer
from lavapipe import lavapipe_env
from script import MIB

UNSUPPORTED = 77


@pytest.fixture
def driver_env(build_dir, tmp_path):
    env = lavapipe_env(build_dir)
    if "TIDEMARK_DRIVERS" in os.environ:
        return env
    return {**env, **mock_layer.write_manifest(build_dir, tmp_path)}


@pytest.fixture
def record(cli, build_dir, tmp_path, driver_env):
    def record(scene, *options, needs_mock=False, notices=0):
        if needs_mock and "TIDEMARK_DRIVERS" in os.environ:
            pytest.skip(f"{scene} is valid only for the mock layer")
        done = cli("record", *options, "--output", tmp_path / "out.rmv", "--",
                   build_dir / "tests" / "vulkan-scene", scene, env=driver_env, status=None)
        if done.returncode == UNSUPPORTED and "TIDEMARK_DRIVERS" in os.environ:
            pytest.skip(f"the driver cannot do {scene}")
        assert done.returncode == 0 and len(cli.json("info", tmp_path / "out.rmv")["notices"]) == notices
        record.printed = done.stdout
        return tmp_path / "out.rmv"
    return record


def test_each_bound_part_of_a_sparse_buffer_counts(cli, record):
    path = record("sparse")
    first = cli.rows("ticks", "events", path, "--calls", "--search", "vkQueueBindSparse")[0]
    assert cli.json("state", path, "--at", first + 5000)["bound_bytes"] == 3 * MIB
    state = cli.json("state", path)
    assert (state["virtual_bytes"], state["bound_bytes"]) == (8 * MIB, 2 * MIB)


def test_the_use_of_a_sparse_buffer_is_unknown(cli, record):
    assert set(cli.rows("unknown_because", "resources", record("sparse", "--uses"), "--usage", "buffer")) == {
        "not_followed"}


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


def test_every_tile_has_the_name_of_its_buffer(cli, record):
    assert cli.rows("name resources counted_bytes", "resources", record("tiles"), "--by", "name") == [
        ("terrain", 1 + 16384, 1024 * MIB)]


def test_unbinding_a_part_keeps_the_rest(cli, record):
    assert cli.json("state", record("hole"))["bound_bytes"] == 63 * MIB


def test_memory_that_is_freed_after_its_export_may_live_on(cli, record):
    path = record("export", notices=1)
    assert cli.rows("external", "allocations", path, "--at", "peak") == [True, True]
    assert cli.rows("message_id", "messages", path) == ["Tidemark-freed-after-export"]


def test_vkd3d_protons_buffers_have_their_true_usage(cli, record):
    assert [row for row in cli.rows("name usage usage_flags", "resources", record("vkd3d", needs_mock=True))
            if row[0]] == [
        ("anything", "buffer", ANY), ("bvh", "acceleration_structure", ANY),
        ("descriptors", "descriptors", ANY),
        ("indices", "buffer", "index")]


def test_the_rest_of_a_dxvk_chunk_is_opaque(cli, record):
    assert cli.rows("name counted_bytes", "resources", record("dxvk"))[1:4] == [
        ("Rest of a chunk (opaque: used or free)", 60 * MIB), ("wall", 4 * MIB),
        ("Chunk 2 (opaque: used or free)", 16 * MIB)]


def test_under_zink_a_target_is_what_is_drawn_to_and_twins_count_once(cli, record):
    path = record("zink", "--stacks", needs_mock=True)
    usages = dict(cli.rows("name usage", "resources", path))
    assert (usages["only sampled"], usages["drawn to"]) == ("texture", "render_target")
    assert cli.rows("counted_bytes", "stacks", path)[0] == cli.json("state", path)["bound_bytes"] == 3 * MIB


def test_images_keep_their_true_format(cli, record):
    assert cli.rows("format_name", "resources", record("formats", needs_mock=True), "--usage", "texture") == [
        "D24_UNORM_S8_UINT", "A4R4G4B4_UNORM_PACK16", "A8_UNORM"]


def test_a_probed_gpu_does_not_name_the_trace(cli, record):
    info = cli.json("info", record("probe", needs_mock=True))
    assert (info["gpu"], info["memory"]["resizable_bar"]) == ("Integrated", False)


def test_a_label_spans_command_buffers_and_a_label_ends_a_frame(cli, record):
    path = record("labels", needs_mock=True)
    assert cli.rows("submit_count", "frames", path) == [1] * 4
    work = cli.rows("depth name draws", "frames", path, "--work")
    assert [row for row in work if row[1] in ("Shadows", "64×64")] == [
        *[(2, "Shadows", 1), (3, "64×64", 0)] * 3, (2, "64×64", 0)]


def test_a_history_leaves_out_the_maps_of_neighbours(cli, record):
    path = record("neighbours", notices=1)
    assert [sum(row["event"] == "mapped" for row in cli.json("resource", path, id)["history"])
            for id in (1, 2)] == [0, 1]


def test_objects_have_kinds_names_and_sites_and_end_with_their_pools(cli, record):
    path = record("objects", "--stacks")
    assert dict(cli.rows("kind resources", "resources", path, "--objects", "--by", "kind")) == {
        "VkDevice": 1, "VkDescriptorSetLayout": 1, "VkDescriptorPool": 1, "VkDescriptorSet": 2,
        "VkCommandPool": 1, "VkCommandBuffer": 1, "VkSampler": 3}
    samplers = cli.rows("name call_site", "resources", path, "--objects", "--search", "make_sampler")
    assert len(samplers) == 3 and {name for name, _ in samplers} == {"trilinear"}
    assert len(cli.json("resources", path)) == 2
