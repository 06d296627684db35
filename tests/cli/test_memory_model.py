"""One small trace for each rule about allocations, resources and physical memory."""

import random

import pytest

from expect import assert_has
from script import BASE, COLOR, DEPTH, GIB, MIB, PAGE, RAY_TRACING, SHAREABLE, SPARSE, Type, VERTICES


def by_heap(state, key):
    return [heap[key] for heap in state["heaps"].values()]


def notices(cli, path):
    return {notice["kind"]: notice["count"] for notice in cli.json("info", path)["notices"]}


def test_a_state_holds_every_event_at_or_before_its_time(cli, script, trace):
    script.at(64).allocate(BASE, MIB).at(128).free(BASE + 5)
    assert [cli.json("state", trace(), "--at", t)["virtual_bytes"] for t in (63, 64, 127, 128)] == [
        0, MIB, MIB, 0]


def test_an_address_belongs_to_the_nearest_start_below_it(cli, script, trace):
    script.allocate(BASE + MIB, MIB, "host").allocate(BASE, 4 * MIB).allocate(BASE + PAGE, PAGE)
    for id in range(3):
        script.buffer(id).bind(id, BASE + id * MIB, PAGE)
    assert cli.rows("heap", "resources", trace()) == ["local", "host", None]
    assert cli.json("state", trace())["virtual_bytes"] == 5 * MIB
    assert notices(cli, trace()) == {"allocation_overlaps": 1, "bind_outside": 1}


def test_orphans_keep_their_place_and_hold_no_bytes(cli, script, trace):
    script.allocate(BASE, MIB).image(1).bind(1, BASE, PAGE).free(BASE).allocate(BASE, MIB).bind(1, BASE, MIB)
    assert_has(cli.json("resources", trace()), [
        {"address": hex(BASE), "size_bytes": PAGE, "counted_bytes": 0, "orphaned": True, "heap": None}])
    assert notices(cli, trace()) == {"freed_while_bound": 1}


def test_only_buffers_heaps_and_command_allocators_move(cli, script, trace):
    script.allocate(BASE, MIB).allocate(2 * BASE, MIB)
    for type in Type:
        script.create(type, type).bind(type, BASE, PAGE).bind(type, 2 * BASE, PAGE)
    moved = [id for id, at in cli.rows("id address", "resources", trace()) if at == hex(2 * BASE)]
    assert moved == [Type.BUFFER, Type.HEAP, Type.COMMAND_ALLOCATOR]
    assert notices(cli, trace()) == {"further_bind": 2}


def test_a_moved_orphan_is_none_and_keeps_its_name(cli, script, trace):
    script.allocate(BASE, MIB).buffer(1).name(1, "kept").bind(1, BASE, PAGE).free(BASE)
    script.at(32).allocate(2 * BASE, MIB).bind(1, 2 * BASE, MIB)
    assert cli.rows("name orphaned counted_bytes", "resources", trace()) == [("kept", False, MIB)]


def test_a_bind_after_one_outside_is_a_first_bind(cli, script, trace):
    script.allocate(BASE, MIB).image(1).at(32).bind(1, 2 * BASE, PAGE).at(64).bind(1, BASE, MIB)
    assert [cli.rows("address size_bytes counted_bytes", "resources", trace(), "--at", t)[0]
            for t in (0, 32, 64)] == [("0x0", 0, 0), (hex(2 * BASE), PAGE, 0), (hex(BASE), MIB, MIB)]


def test_a_reused_id_destroys_its_resource(cli, script, trace):
    script.buffer(7).at(32).image(7)
    assert cli.rows("id usage", "resources", trace()) == [(1, "texture")]
    assert notices(cli, trace()) == {"id_reused": 1}


@pytest.mark.parametrize("step", [1, 256, 1 << 20, 0x01010101])
def test_ids_of_any_spacing_keep_their_resources(cli, script, trace, step):
    draw = random.Random(step)
    live, created, reused = {}, 0, 0
    script.allocate(BASE, GIB)
    for _ in range(600):
        id = draw.randrange(5000 if draw.random() < 0.3 else 100) * step % (1 << 32)
        if id in live and draw.random() < 0.6:
            script.destroy(id)
            del live[id]
        else:
            reused += id in live
            script.buffer(id)
            live[id] = created
            created += 1
    for id, number in live.items():
        script.bind(id, BASE + number * MIB, PAGE * (number + 1))
    assert sorted(cli.rows("id size_bytes", "resources", trace())) == sorted(
        (number, PAGE * (number + 1)) for number in live.values())
    assert notices(cli, trace()) == {"id_reused": reused}


def test_events_that_cannot_apply_are_notices(cli, script, trace):
    script.free(BASE).destroy(1).bind(2, BASE, PAGE).cpu_map(BASE).name(9, "routine").implicit(9)
    script.allocate(BASE, MIB).buffer(1).bind(1, BASE + MIB - PAGE, MIB)
    assert notices(cli, trace()) == {"free_of_nothing": 1, "unknown_resource": 2, "unknown_address": 1,
                                     "bind_past_end": 1}
    assert cli.json("state", trace())["bound_bytes"] == PAGE
    assert not cli.json("info", trace())["damaged"]


def test_a_shared_image_has_an_allocation_for_its_lifetime(cli, script, trace):
    for id, (address, size) in enumerate([(BASE, PAGE + 1), (0, PAGE), (2 * BASE, 0)]):
        script.image(id, flags=SHAREABLE).bind(id, address, size)
    script.at(32).destroy(0)
    assert cli.rows("size_bytes bound_bytes heap", "allocations", trace(), "--at", 0) == [
        (2 * PAGE, PAGE + 1, "local")]
    assert cli.json("allocations", trace()) == []


def test_a_sparse_image_takes_its_allocation_out_of_its_heap(cli, script, trace):
    script.allocate(BASE, GIB).at(32).image(1, flags=SPARSE).bind(1, BASE, GIB).at(64).destroy(1)
    assert [cli.rows("heap", "allocations", trace(), "--at", t)[0] for t in (0, 32, 64)] == [
        "local", "unspecified", "unspecified"]


def test_commit_types(cli, script, trace):
    script.allocate(BASE, MIB).create(0, Type.HEAP).bind(0, BASE, MIB).buffer(1).bind(1, BASE, PAGE)
    script.buffer(9).bind(9, BASE, PAGE).implicit(9)
    script.allocate(2 * BASE, MIB).buffer(2).bind(2, 2 * BASE, PAGE).buffer(3).bind(3, 2 * BASE + PAGE, PAGE)
    script.allocate(3 * BASE, MIB).image(4, flags=SPARSE).bind(4, 3 * BASE, MIB)
    assert cli.rows("commit_type", "resources", trace())[1:] == ["committed", "placed", "placed", "virtual"]


def test_usage_follows_flags_and_updates(cli, script, trace):
    script.image(1, DEPTH).image(2, DEPTH | COLOR).buffer(3, usage=RAY_TRACING)
    script.buffer(4, usage=RAY_TRACING | VERTICES).at(32).update(1, COLOR).update(4, RAY_TRACING).update(3, 0)
    images = ["depth_stencil", "render_target"]
    assert cli.rows("usage", "resources", trace(), "--at", 0) == [*images, "acceleration_structure", "buffer"]
    assert cli.rows("usage", "resources", trace()) == [*images, "buffer", "acceleration_structure"]


def test_a_heap_resource_counts_only_among_all_resources(cli, script, trace):
    script.allocate(BASE, MIB).create(1, Type.HEAP).bind(1, BASE, MIB).buffer(2)
    state = cli.json("state", trace())
    assert_has(state, {"resources": 2, "unbound_bytes": MIB, "heaps": {"local": {"resources": 0}}})
    assert [usage["count"] for usage in state["usage"].values()] == [0] * 9 + [1]


def test_aliased_bytes_go_to_the_higher_usage(cli, script, trace):
    script.allocate(BASE, MIB)
    for id, type in enumerate([Type.EVENT, Type.PIPELINE, Type.DESCRIPTOR_HEAP, Type.COMMAND_ALLOCATOR,
                               Type.INTERNAL]):
        script.create(id, type)
    script.image(5, DEPTH).image(6, COLOR).image(7).buffer(8, usage=RAY_TRACING).buffer(9)
    for id in range(10):
        script.at(32 * id).bind(id, BASE, (20 - id) * PAGE)
    for id in range(10):
        script.at(320 + 32 * id).destroy(id)
    for id in range(10):
        usages = cli.json("state", trace(), "--at", 288 + 32 * id)["usage"].values()
        assert [usage["bytes"] for usage in usages] == [(20 - id) * PAGE * (i == id) for i in range(10)]


def test_aliased_bytes_then_go_to_the_smaller_and_the_later(cli, script, trace):
    script.allocate(BASE, MIB).buffer(0).buffer(1).buffer(2).buffer(3)
    script.bind(0, BASE + 100, 10).bind(2, BASE + 500, 1000).bind(1, BASE, 1000).bind(3, BASE, 2000)
    assert cli.rows("counted_bytes", "resources", trace()) == [10, 490, 1000, 500]
    assert_has(cli.json("allocations", trace()), [
        {"bound_bytes": 2000, "aliasing_saves_bytes": 2010, "largest_gap_bytes": MIB - 2000}])


@pytest.mark.parametrize("machine, requested, committed, local_bytes", [
    (lambda script: script, [0, MIB, 0, 0], [PAGE, PAGE, 0, 0], 256 * MIB),
    (lambda script: script.segment("invisible", 0, 0), [MIB, 0, 0, 0], [PAGE, 0, 0, PAGE], 256 * MIB),
    (lambda script: script.family(0x98), [MIB, 0, 0, 0], [2 * PAGE, 0, 0, 0], 4 * GIB),
], ids=["plain", "resizable BAR", "RDNA 4"])
def test_invisible_memory(cli, script, trace, container, machine, requested, committed, local_bytes):
    machine(script).allocate(BASE, MIB, "invisible").pages(BASE, 256 * MIB - PAGE, 2 * PAGE)
    state = cli.json("state", trace())
    assert (by_heap(state, "requested_bytes"), by_heap(state, "committed_bytes")) == (requested, committed)
    assert_has(cli.json("info", trace())["memory"],
               {"local_bytes": local_bytes, "resizable_bar": script.segments["invisible"][1] == 0})


def test_mappings_replace_one_another(cli, script, trace):
    script.allocate(BASE, 16 * MIB).buffer(1).bind(1, BASE, 16 * MIB).pages(BASE, 0, 8 * MIB)
    script.pages(BASE + MIB, MIB, MIB).pages(BASE + 3 * MIB, 4 * GIB - MIB, 3 * MIB)
    script.pages(BASE + 7 * MIB, 0, 2 * MIB, unmap=True)
    assert by_heap(cli.json("state", trace()), "committed_bytes") == [MIB, MIB, 3 * MIB, 2 * MIB]
    assert list(cli.rows("physical", "resources", trace())[0].values()) == [
        MIB, MIB, 3 * MIB, 2 * MIB, 9 * MIB]


def test_a_mapping_of_terabytes_is_one_range(cli, script, trace):
    script.pages(BASE, 0, 2000 * GIB).pages(BASE + GIB, 0, PAGE, unmap=True)
    assert cli.json("state", trace())["heaps"]["host"]["committed_bytes"] == 2000 * GIB - PAGE


def test_cpu_maps_and_evictions_are_shown_and_change_no_total(cli, script, trace):
    script.allocate(BASE, MIB).pages(BASE, MIB, MIB).at(32).cpu_map(BASE).reference(BASE + PAGE, evict=True)
    script.at(64).cpu_map(BASE, unmap=True).reference(BASE)
    assert [cli.rows("cpu_mapped evicted", "allocations", trace(), "--at", t)[0] for t in (0, 32, 64)] == [
        (False, False), (True, True), (False, False)]
    assert cli.json("state", trace(), "--at", 32)["heaps"] == cli.json("state", trace(), "--at", 0)["heaps"]
