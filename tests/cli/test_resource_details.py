"""`resource`: everything about one resource."""

import pytest

from expect import assert_has
from script import BASE, MIB


@pytest.fixture
def path(script, trace):
    """Resource 0 overlaps resource 1, is partly paged out at 64 ticks, and loses its allocation at 96."""
    script.allocate(BASE, 8 * MIB).pages(BASE, MIB, 8 * MIB)
    script.at(32).image(70, width=512, height=256).bind(70, BASE + MIB, 2 * MIB).name(70, "albedo")
    script.buffer(71).bind(71, BASE + 2 * MIB, 4 * MIB).name(71, "scratch")
    script.at(64).pages(BASE + MIB, 0, MIB).at(96).free(BASE).at(128).destroy(70).at(160).present()
    return trace()


def test_details_have_the_description_the_allocation_and_the_overlaps(cli, path):
    assert_has(cli.json("resource", path, 0, "--at", 32), {
        "name": "albedo", "address": hex(BASE + MIB), "size_bytes": 2 * MIB, "aliased": True, "warning": None,
        "created_ticks": 32, "destroyed_ticks": 128,
        "description": {"width": 512, "height": 256, "driver_id": 70},
        "physical": {"local_bytes": 2 * MIB, "host_bytes": 0},
        "allocation": {"address": hex(BASE), "offset_bytes": MIB, "resources": 2},
        "overlaps": [{"name": "scratch"}]})


def test_the_history_is_the_whole_life(cli, path):
    history = cli.json("resource", path, 0, "--at", 32)["history"]
    assert [(event["ticks"], event["event"]) for event in history] == [
        (32, "created"), (32, "bound"), (32, "named"), (64, "paged_in"), (96, "freed"), (128, "destroyed")]


def test_memory_outside_the_preferred_heap_is_a_warning(cli, path):
    assert "1.00 MiB of it is not in its preferred heap" in cli("resource", path, 0, "--at", 64).stdout


def test_the_default_moment_is_the_last_of_its_life(cli, path):
    details = cli.json("resource", path, 0)
    assert details["ticks"] == 127 and details["orphaned"] and "has been freed" in details["warning"]


@pytest.mark.parametrize("args, reason", [
    ((2,), "no resource"), (("albedo",), "no resource"),
    ((0, "--at", 0), "not created until"), ((0, "--at", 128), "was destroyed")])
def test_a_resource_that_is_not_there_is_wrong_usage(cli, path, args, reason):
    assert reason in cli("resource", path, *args, status=2).stderr
