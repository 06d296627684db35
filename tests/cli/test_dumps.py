"""Dumps of the Vulkan and Direct3D 12 Memory Allocators."""

import gzip
import json

import pytest

import dumps
from expect import assert_has
from script import MIB


@pytest.fixture
def write(tmp_path):
    def write(content, name="dump.json"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return tmp_path / name
    return write


@pytest.mark.parametrize("encode", [
    str.encode, lambda text: text.encode("utf-8-sig"), lambda text: text.encode("utf-16"),
    lambda text: text.encode("utf-16-le"), lambda text: ("\ufeff" + text).encode("utf-16-be"),
    lambda text: ("\n\n" + text).replace("\n", "\r\n").encode() + b"\0",
    lambda text: gzip.compress(text.encode())])
def test_however_it_is_saved(cli, write, encode):
    path = write(encode(json.dumps(dumps.vma3(), indent=1, ensure_ascii=False)))
    assert cli.rows("name usage heap size_bytes commit_type", "resources", path) == [
        ("Größe/sky", "texture", "invisible", 2 * MIB, "placed"),
        (None, "acceleration_structure", "invisible", MIB, "placed"),
        ("hdr", "render_target", "invisible", 5 * MIB, "committed"),
        (None, "internal", "host", MIB, "committed")]
    assert cli.rows("name", "allocations", path) == [
        "Type 0, block 3", "Type 0, dedicated", "Type 1, pool 0 - uploads, block 0"]
    assert_has(cli.json("info", path), {"gpu": "Card", "notices": [], "memory": {"invisible_bytes": 1 << 33}})


def test_the_older_layout_tells_names_from_pointers(cli, write):
    path = write(dumps.vma2())
    assert cli.rows("name heap", "resources", path) == [("mesh", "local"), (None, "local")]
    assert cli.json("info", path)["notices"] == []


def test_direct3ds_repeated_lists_and_broken_escapes(cli, write):
    text = json.dumps(dumps.d3d12ma()).replace("6a39", "6K39\\uN800").replace("/", "\\/")
    assert cli.rows("name usage heap", "resources", write(text.encode("utf-16"))) == [
        ("\u6a39\ufffd", "depth_stencil", "invisible")]


def test_two_dumps_compare(cli, write):
    groups = cli.json("compare", write(dumps.vma3()), write(dumps.vma3(sky=3 * MIB), "later.json"))["groups"]
    assert [(group["name"], group["delta_bytes"]) for group in groups] == [("Größe/sky", MIB)]


def test_a_budget_that_is_passed_and_totals_that_differ(cli, write):
    path = write({**dumps.vma3(usage=5 << 30), "Total": dumps.total(9, 9, 9, 9)})
    assert sorted(cli.rows("kind", "findings", path)) == ["incomplete", "over_heap"]
    assert [notice["kind"] for notice in cli.json("info", path)["notices"]] == ["totals_differ"]


def edited(old, new):
    text = json.dumps(dumps.vma3())
    assert old in text
    return text.replace(old, new, 1).encode()


@pytest.mark.parametrize("content", [
    edited('"TotalBytes": 8388608', '"TotalBytes": 838608'), edited('"Size": 2097152', '"Size": "2097152"'),
    edited('"Offset": 2097152', '"Offset": 209715'), edited('"Offset": 3145728', '"Offset": 9145728'),
    edited('"FREE"', '"FRE"'), edited("CustomPools", "CustomPool"),
    edited('"DefaultPools": {"Type 0"', '"DefaultPools": {"Type 9"'),
    edited('{"Flags": ["DEVICE_LOCAL"]}', '{"Flags": ["DEVICE_LOCAL"], "Stats": {"BlockBytes": 1}}'),
    gzip.compress(json.dumps(dumps.vma3()).encode())[:-6]], ids=range(9))
def test_a_dump_that_does_not_add_up_is_damaged(cli, write, content):
    assert cli.json("info", write(content))["damaged"]


def test_types_and_flags_in_any_letter_case(cli, write):
    text = json.dumps(dumps.vma3())
    expected = cli.json("resources", write(dumps.vma3()))
    for word in "IMAGE_OPTIMAL", "BUFFER", "FREE", "DEVICE_LOCAL":
        text = text.replace(word, word.title() + " ")
    assert cli.json("resources", path := write(text.encode())) == expected
    assert_has(cli.json("info", path), {"damaged": False, "notices": []})
    for word in "BUFFER", "DEVICE_LOCAL":
        assert_has(cli.json("info", write(edited(word, word[1:]))), {"notices": [{"kind": "unknown_type"}]})


def test_a_limit_that_the_dump_does_not_state_is_null(cli, write):
    assert_has(cli.json("segment", write(dumps.d3d12ma()), "--heap", "host"), dict.fromkeys(
        ["size_bytes", "commit_limit_bytes", "free_bytes", "largest_free_bytes"]))
    assert cli.json("segment", write(dumps.d3d12ma()), "--heap", "invisible")["commit_limit_bytes"] == 1 << 33


@pytest.mark.parametrize("content, cause", [
    ({**dumps.vma3(), "DefaultPools": {}, "CustomPools": {}}, "pass true"),
    ({**dumps.vma2(), "DefaultPools": {"Type 0": {"Blocks": []}}}, "older than VMA 2.1"),
    ({"Total": {}, "DetailedMap": {}}, "older than"),
    ({"Total": 5}, "not a dump"), ({"name": "package"}, "not a memory trace"),
    (json.dumps(dumps.vma3()).encode()[:-9], "cut short"),
    (b'{"Total":' + b"[" * 100, "nested more than 64"),
    ({**dumps.vma3(), "DefaultPools": {"Type 0": {"Blocks": {"0": {"TotalBytes": -1}}}}}, "no GPU has")],
    ids=range(8))
def test_a_wrong_file_gets_its_cause(cli, write, content, cause):
    assert cause in cli("info", write(content), status=3).stderr


def test_a_heap_with_a_resizable_bar_is_wholly_local_and_counts_once(cli, write):
    dump = dumps.vma3(usage=5 << 30)
    dump["MemoryInfo"]["Heap 1"]["MemoryPools"]["Type 2"] = {"Flags": ["DEVICE_LOCAL", "HOST_VISIBLE"]}
    dump["MemoryInfo"] = dict(reversed(dump["MemoryInfo"].items()))
    path = write(dump)
    memory = cli.json("info", path)["memory"]
    assert (memory["local_bytes"], memory["invisible_bytes"] or 0) == (1 << 33, 0)
    assert cli.rows("heap", "allocations", path) == ["local", "local", "host"]
    assert cli.rows("heap_index heap usage_bytes", "process", path, "--heaps")[1] == (1, "local", 5 << 30)
    assert cli.rows("kind heap name", "findings", path) == [("over_heap", "local", "hdr")]
