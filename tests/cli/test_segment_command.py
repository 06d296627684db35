"""What `segment` says of each block. test_property.py checks its figures."""

from expect import assert_has
from script import BASE, GIB, MIB, SHAREABLE


def blocks(cli, path, at, keys, heap="local"):
    """With sizes and offsets in MiB."""
    found = cli.json("segment", path, "--at", at, "--heap", heap)["blocks"]
    return [tuple(b[key] / MIB if key.endswith("bytes") else b[key] for key in keys.split()) for b in found]


def test_changes_are_those_of_the_latest_event(cli, script, trace):
    script.allocate(BASE, 4 * MIB).at(32).pages(BASE, MIB, 4 * MIB).at(64).pages(BASE, 0, MIB, unmap=True)
    script.at(96).reference(BASE, evict=True).at(128).reference(BASE).at(160).free(BASE)
    script.at(192).allocate(2 * BASE, MIB, "host")
    path, keys = trace(), "size_bytes state change flags"
    start, rest = (2, "free", None, None), (251, "free", None, None)
    assert blocks(cli, path, 0, keys) == [(256, "free", None, None)]
    assert blocks(cli, path, 32, keys) == [(1, "free", None, None), (4, "allocated", "paged_in", None), rest]
    assert blocks(cli, path, 64, keys) == [(1, "free", None, None), (1, "free", "discarded", None),
                                           (3, "allocated", None, None), rest]
    assert blocks(cli, path, 96, keys) == [start, (3, "marked", "marked", "evicted"), rest]
    assert blocks(cli, path, 128, keys) == [start, (3, "allocated", "paged_in", None), rest]
    assert blocks(cli, path, 192, keys) == [start, (3, "marked", "marked", "freed"), rest]


def test_a_block_names_what_is_in_it(cli, script, trace):
    script.allocate(BASE, 4 * MIB, "invisible").pages(BASE + MIB, 8 * MIB, 2 * MIB).cpu_map(BASE)
    script.buffer(1).bind(1, BASE, MIB + 1).image(2, width=640, height=480).bind(2, BASE + 2 * MIB, MIB)
    script.name(2, "sky")
    assert_has(cli.json("segment", trace())["blocks"][1], {
        "offset_bytes": 8 * MIB, "size_bytes": 2 * MIB, "address": hex(BASE + MIB), "allocation": hex(BASE),
        "resource": "sky", "resource_id": 1, "width": 640, "height": 480, "placement": "local",
        "preference": "invisible", "locked": True, "process_id": 1234})


def test_a_block_has_all_its_flags(cli, script, trace):
    script.image(1, flags=SHAREABLE).bind(1, BASE, MIB).pages(BASE, 256 * MIB, MIB)
    script.reference(BASE, evict=True)
    script.allocate(2 * BASE, MIB).pages(2 * BASE, 257 * MIB, MIB).pages(3 * BASE, 258 * MIB, MIB)
    assert blocks(cli, trace(), "end", "flags", "invisible") == [
        ("evicted, not_preferred, external",), ("not_preferred",), ("no_allocation",), (None,)]


def test_allocations_are_laid_out_without_physical_addresses(cli, script, trace):
    script.allocate(2 * BASE, 8 * MIB).at(32).allocate(BASE, 2 * MIB).at(64).reference(2 * BASE, evict=True)
    script.at(96).free(BASE).at(128).allocate(3 * BASE, GIB)
    path, keys = trace(), "size_bytes state change address"
    low, high = hex(BASE), hex(2 * BASE)
    assert blocks(cli, path, 32, keys) == [(2, "allocated", "paged_in", low), (8, "allocated", None, high),
                                           (246, "free", None, None)]
    assert blocks(cli, path, 64, keys)[:2] == [(2, "allocated", None, low), (8, "marked", "marked", high)]
    assert blocks(cli, path, 96, keys) == [(8, "marked", None, high), (2, "free", "discarded", low),
                                           (246, "free", None, None)]
    assert_has(cli.json("segment", path), {"physical": False, "size_bytes": GIB + 8 * MIB, "free_bytes": 0,
                                           "commit_limit_bytes": 256 * MIB})
    assert "laid out end to end" in cli("segment", path).stdout


def test_csv_and_an_unknown_heap(cli, script, trace):
    script.allocate(BASE, MIB).pages(BASE, MIB, MIB)
    lines = cli("segment", trace(), "--csv", "--columns", "offset_bytes,state").stdout.splitlines()
    assert lines == ["offset_bytes,state", "0,free", f"{MIB},allocated", f"{2 * MIB},free"]
    assert "vram" in cli("segment", trace(), "--heap", "vram", status=2).stderr
