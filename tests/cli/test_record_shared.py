"""Memory that is exported and imported, on tools/scenes-shared.c."""

import pytest

from lavapipe import lavapipe_env
from programs import ROOT
from script import MIB

UNSUPPORTED = 77


@pytest.fixture
def record(cli, build_dir, tmp_path):
    def record(scene):
        done = cli("record", "--output", tmp_path / "out.rmv", "--", build_dir / "tests" / "vulkan-scene",
                   scene, env=lavapipe_env(build_dir), status=None)
        if done.returncode == UNSUPPORTED:
            pytest.skip(f"the driver cannot do {scene}")
        assert done.returncode == 0
        return tmp_path / "out.rmv"
    return record


def assert_only_the_refusal_counts(cli, path):
    assert cli.rows("size_bytes", "findings", path, "--kind", "out_of_memory") == [MIB << 30]
    notices = cli.json("info", path)["notices"]
    assert [notice["count"] for notice in notices if notice["kind"] == "failed_allocation"] == [1]
    assert len(cli.json("events", path, "--calls", "--search", "INVALID_EXTERNAL_HANDLE")) == 1


def test_a_failed_import_is_not_out_of_memory(cli, record):
    assert_only_the_refusal_counts(cli, record("failed-import"))


def test_nor_is_one_that_a_release_recorded(cli):
    assert_only_the_refusal_counts(cli, ROOT / "tests" / "released" / "failed-import.rmv")


def test_shared_memory_counts_once_and_lasts_as_long_as_any_handle(cli, record):
    path = record("imported")
    moments = "shared", "one import left", "imported after its free", "end"
    assert [cli.json("state", path, "--at", moment)["virtual_bytes"] for moment in moments] == [
        16 * MIB, 8 * MIB, 16 * MIB, 0]
    assert cli.json("state", path, "--at", "one import left")["bound_bytes"] == MIB
    assert cli.rows("message_id", "messages", path) == ["Tidemark-freed-after-export"]


def test_host_memory_that_is_imported_twice_counts_once(cli, record):
    assert cli.rows("size_bytes", "allocations", record("imported-from-host")) == [4 * MIB, 2 * MIB]


def test_an_import_of_mapped_memory_counts_once(cli, record):
    path = record("imported-from-mapping")
    assert [cli.json("state", path, "--at", moment)["virtual_bytes"]
            for moment in ("mapped", "import freed", "end")] == [8 * MIB, 8 * MIB, 10 * MIB]
