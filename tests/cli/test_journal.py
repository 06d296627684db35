"""Reads journals that journal.py writes, so that the format holds still and its edges are reached."""

import collections
import random
import struct

import pytest

from files import read_rdf, write_rdf
from journal import Journal, Kind, Level, Node, Record
from script import BASE, GIB, MIB

COMMANDS = [["events", "--calls"], ["messages"], ["process"], ["stacks"], ["frames", "--work"]]


@pytest.fixture
def journal(script):
    """Two buffers, made by one line that two others call; the second is destroyed at 960."""
    script.allocate(BASE, 8 * MIB).at(320).buffer(1, MIB).bind(1, BASE, MIB)
    script.at(640).buffer(2, 2 * MIB).bind(2, BASE + MIB, 2 * MIB).at(960).destroy(2).at(3200).present()
    journal = Journal()
    module = journal.put(Record.MODULE, "/opt/game/bin/game", "c0ffee")
    make = journal.frame(module, 0x1000, ("make", "/src/gpu.c", 10), ("load", "/src/load.c", 20))
    for number, ticks in (1, 320), (2, 640):
        caller = journal.frame(module, 0x2000 + number)
        journal.call(ticks, "vkCreateBuffer", ("buffer", Kind.OBJECT, journal.object("buffer", 0xB0, number)),
                     ("size", Kind.BYTES, number * MIB), ("usage", Kind.WORDS, "VERTEX_BUFFER"),
                     ("priority", Kind.REAL, int.from_bytes(struct.pack("<f", 0.5), "little")),
                     stack=journal.put(Record.STACK, make, caller), skipped=1, events=1)
    return journal


def test_calls_are_tied_to_their_events_and_resources(cli, journal, trace):
    path = journal.add_to(trace())
    assert cli.json("events", path, "--calls")[1] == {
        "number": 1, "ticks": 640, "thread": 1, "call": "vkCreateBuffer", "object": "buffer#2",
        "result": "VK_SUCCESS", "call_site": "load (load.c:20)",
        "arguments": [{"name": "buffer", "value": "buffer#2", "handle": "0xb0"},
                      {"name": "size", "value": 2 * MIB}, {"name": "usage", "value": "VERTEX_BUFFER"},
                      {"name": "priority", "value": 0.5}]}
    assert [event["type"] for event in cli.json("events", path)
            if event.get("call")] == ["resource_create"] * 2
    assert [(entry["function"], entry["line"], entry["offset"], entry["inlined"])
            for entry in cli.json("resource", path, 1)["stack"]] == [
        ("make", 10, "0x1000", True), ("load", 20, "0x1000", False), ("game+0x2002", None, "0x2002", False)]


def test_live_bytes_by_stack_and_their_change(cli, journal, trace):
    path = journal.add_to(trace())
    tail = "load (load.c:20);make (gpu.c:10)"
    assert cli("stacks", path, "--at", 640, "--folded").stdout.splitlines() == [
        f"game+0x2002;{tail} {2 * MIB}", f"game+0x2001;{tail} {MIB}"]
    assert cli("stacks", path, "--base", 640, "--folded").stdout == f"game+0x2002;{tail} {-2 * MIB}\n"
    assert cli.rows("call_site resources size_bytes", "resources", path, "--at", 640, "--by-call-site") == [
        ("load (load.c:20)", 2, 3 * MIB)]


def test_the_call_site_is_outside_allocators_and_system_libraries(cli, script, trace):
    script.allocate(BASE, MIB).buffer(1).bind(1, BASE, MIB).at(320).present()
    journal = Journal()
    game = journal.put(Record.MODULE, "/opt/game", None)
    stack = journal.put(Record.STACK,
                        journal.frame(journal.put(Record.MODULE, "/usr/lib/libvulkan.so.1", None), 1),
                        journal.frame(game, 2, ("vmaCreateBuffer", "vk_mem_alloc.h", 9)),
                        journal.frame(game, 3, ("Mesh::Mesh", "mesh.cpp", 5)))
    journal.call(0, "vkCreateBuffer", stack=stack, skipped=1, events=1)
    assert cli.rows("call_site", "resources", journal.add_to(trace())) == ["Mesh::Mesh (mesh.cpp:5)"]


def test_samples_and_budgets(cli, journal, trace):
    journal.sample(960, 100 * MIB, 60 * MIB, (4 * GIB, GIB), (8 * GIB, MIB))
    journal.sample(1920, 200 * MIB, 70 * MIB, (3 * GIB, 2 * GIB), (8 * GIB, MIB))
    path = journal.add_to(trace())
    assert cli.rows("ticks resident_bytes private_bytes virtual_bytes", "process", path) == [
        (960, 100 * MIB, 60 * MIB, 8 * MIB), (1920, 200 * MIB, 70 * MIB, 8 * MIB)]
    assert cli.rows("ticks heap_index budget_bytes usage_bytes", "process", path, "--heaps") == [
        (960, 0, 4 * GIB, GIB), (960, 1, 8 * GIB, MIB), (1920, 0, 3 * GIB, 2 * GIB), (1920, 1, 8 * GIB, MIB)]


def test_messages_are_grouped_by_id_and_stay_text(cli, journal, trace):
    texts = ["\x1b[2Jfirst", "=second <b>%n"]
    for text in texts:
        journal.message(960, journal.put(Record.WORDING, Level.WARNING, "VALIDATION", "VUID-1", text))
    journal.message(960, journal.put(Record.WORDING, Level.ERROR, "GENERAL", None, "lost"))
    path = journal.add_to(trace())
    assert [(notice["message_id"], notice["severity"], notice["count"])
            for notice in cli.json("info", path)["notices"] if notice["kind"] == "message"] == [
        (None, "error", 1), ("VUID-1", "warning", 2)]
    assert cli.rows("text", "messages", path, "--id", "VUID-1") == texts
    assert "\x1b" not in cli("messages", path).stdout + cli("info", path).stdout


def test_draws_and_dispatches_add_up_the_tree(cli, script, trace):
    script.at(320).misc(0).at(640).present()
    journal = Journal()
    work = journal.put(Record.WORK, 1, 0, Node.LABEL, 0, "Light", 0, 2, 3, 0, Node.RENDER_PASS, 1, "64×64", 0,
                       4, 0, 0, Node.ATTACHMENT, 2, "a", 0, 0, 0, MIB, Node.ATTACHMENT, 2, "b", 0, 0, 0, MIB)
    journal.call(320, "vkQueueSubmit", events=1)
    for _ in range(2):
        journal.put(Record.SUBMISSION, 0, "twice", work)
    rows = cli.rows("name draws dispatches attachment_bytes", "frames", journal.add_to(trace()), "--work")
    assert rows[:4] == [("Submit 1", 14, 6, None), ("twice", 7, 3, None), ("Light", 6, 3, None),
                        ("64×64", 4, 0, 2 * MIB)]


def test_a_failed_allocation_is_binary_userdata(cli, script, trace):
    script.at(320).userdata(2, b"TDMK" + struct.pack("<BBBxQ", 1, 1, 2, 5 * GIB))
    assert cli.rows("type size_bytes heap", "events", trace()) == [("failed_allocation", 5 * GIB, "host")]


def test_unknown_records_and_further_fields_are_skipped(cli, journal, trace):
    journal.put(99, 1, 2, 3)
    journal.put(Record.SAMPLE, 0, MIB, MIB, 0, MIB, MIB, 0, 12345)
    path = journal.add_to(trace())
    assert not cli.json("info", path)["damaged"] and cli.rows("resident_bytes", "process", path) == [MIB]


def test_a_newer_journal_is_left_alone_and_the_events_open(cli, journal, trace):
    info = cli.json("info", journal.add_to(trace(), version=2))
    assert (info["events"], [damage["kind"] for damage in info["damage"]]) == (7, ["newer_journal"])


def test_a_journal_cut_anywhere_gives_a_prefix_of_its_calls(cli, journal, trace):
    whole, counts = bytes(journal.data), collections.Counter()
    expected = cli.rows("ticks object", "events", journal.add_to(trace()), "--calls")
    path = trace("cut.rmv")
    chunks = read_rdf(path)
    for length in range(0, len(whole), 3):
        journal.data = whole[:length]
        info = cli.json("info", journal.add_to(write_rdf(path, chunks)))
        assert info["events"] == 7
        counts[info.get("calls") or 0, info["damaged"]] += 1
        if info.get("calls"):
            assert cli.rows("ticks object", "events", path, "--calls") == expected[:info["calls"]]
    assert counts[0, True] and counts[1, True]


def test_a_reference_to_nothing_ends_the_journal(cli, journal, trace):
    journal.call(960, "vkDestroyBuffer", ("buffer", Kind.OBJECT, 3))
    journal.call(960, "vkDestroyDevice")
    info = cli.json("info", journal.add_to(trace()))
    assert (info["calls"], [damage["kind"] for damage in info["damage"]]) == (2, ["bad_journal"])


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_a_trace_without_a_journal_says_what_it_lacks(cli, sample, command):
    done = cli(command[0], sample, *command[1:], status=2)
    assert str(sample) in done.stderr and "record" in done.stderr


def write_log(script, path, sizes, first_handle):
    """For each size, a buffer is made and then destroyed."""
    journal = Journal()
    for place, size in enumerate(sizes):
        buffer = "buffer", Kind.OBJECT, journal.object("buffer", first_handle + place)
        journal.call(place * first_handle * 32, "vkCreateBuffer", buffer, ("size", Kind.BYTES, size))
        journal.call(place * first_handle * 32, "vkDestroyBuffer", buffer)
    return journal.add_to(script.write(path))


@pytest.mark.parametrize("seed", range(6))
def test_inserted_objects_are_the_only_differences_though_they_shift_every_later_id(cli, script, tmp_path,
                                                                                    seed):
    dice = random.Random(seed)
    base = [dice.randrange(1, 5) for _ in range(200)]
    diff = list(base)
    for size in range(100, 100 + seed):
        diff.insert(dice.randrange(len(diff) + 1), size)
    script.at(10_000_000).present()
    paths = write_log(script, tmp_path / "base.rmv", base, 1), write_log(script, tmp_path / "diff.rmv", diff,
                                                                         9)
    found = cli.json("events", paths[0], "--against", paths[1])
    assert found["same"] == 400
    assert [(call["difference"], call["diff"]["number"]) for call in found["calls"]] == [
        ("only_in_diff", 2 * place + half) for place, size in enumerate(diff) if size >= 100 for half in (0,
                                                                                                          1)]


def test_two_logs_that_are_cut_alike_do_not_pass_for_the_same(cli, script, tmp_path):
    script.at(10_000_000).present()
    whole = write_log(script, tmp_path / "whole.rmv", [1, 2], 1)
    cli("events", whole, "--against", whole, "--fail")
    cut = write_log(script.raw(b"\x09"), tmp_path / "cut.rmv", [1, 2], 1)
    assert "cannot pass" in cli("events", cut, "--against", cut, "--fail", status=1).stderr


def test_a_changed_object_does_not_unsettle_the_calls_that_use_it(cli, script, tmp_path):
    def write(name, usage, submits):
        journal = Journal()
        swapchain = "swapchain", Kind.OBJECT, journal.object("swapchain", 1)
        journal.call(0, "vkCreateSwapchainKHR", swapchain, ("usage", Kind.WORDS, usage))
        for _ in range(20):
            for _ in range(submits):
                journal.call(0, "vkQueueSubmit")
            journal.call(0, "vkQueuePresentKHR", swapchain)
        return journal.add_to(script.write(tmp_path / name))

    script.present()
    found = cli.json("events", write("run.rmv", "COLOR", 1), "--against", write("replay.rmv", "COLOR|DST", 2))
    assert [call["difference"] for call in found["calls"]] == ["changed"] + ["only_in_diff"] * 20
