"""Files that are refused, and files that are read in part."""

import json
from random import Random

import pytest

import files
from expect import assert_has
from random_trace import RandomTrace
from script import BASE, MIB, bits


def assert_refused(cli, path, cause=""):
    done = cli("info", path, status=3)
    assert done.stdout == "" and path.name in done.stderr and cause in done.stderr


def assert_damaged(cli, path, kind, allocations):
    assert_has(cli.json("info", path), {"damaged": True, "damage": [{"kind": kind}]})
    assert "damaged" in cli("state", path).stderr
    assert cli.json("state", path)["allocations"] == allocations


@pytest.mark.parametrize("content, cause", [(b"", "empty"), (b"plain text, " * 9, "not a"),
                                            (b"MINI", "header"), (b"AMD_RDF ", "header")])
def test_what_is_no_trace_is_refused(cli, tmp_path, content, cause):
    (tmp_path / "bad.rmv").write_bytes(content)
    assert_refused(cli, tmp_path / "bad.rmv", cause)


def test_a_missing_file_and_a_folder_are_refused(cli, tmp_path):
    assert_refused(cli, tmp_path / "missing.rmv", "No such file")
    assert_refused(cli, tmp_path)


def test_a_cut_index_is_refused(cli, script, trace):
    script.present()
    (path := trace()).write_bytes(path.read_bytes()[:-1])
    assert_refused(cli, path, "index")


def test_a_trace_without_streams_is_refused(cli, trace, container):
    assert_refused(cli, trace())


def test_a_trace_needs_one_stream_that_starts_with_a_timestamp(cli, script, trace):
    script.allocate(BASE, MIB).stream().allocate(2 * BASE, MIB)
    chunks = files.read_rdf(path := trace())
    chunks[-1].data = chunks[-1].data[12:] * 2
    assert_damaged(cli, files.write_rdf(path, chunks), "no_timestamp", 1)
    chunks[-2].data = chunks[-1].data
    assert_refused(cli, files.write_rdf(path, chunks))


@pytest.mark.parametrize("kind, tail", [
    ("unknown_token", b"\x02" + b"\x05\x00" * 20),
    ("unknown_resource", bits(7, (0, 13), (48, 18)) + b"\x05\x00" * 20),
    ("cut_token", bits(11, (0, 12))),
    ("cut_token", bits(4, (0, 4), (12, 100)) + b"short"),
    ("zero_filled", bytes(100)),
    ("time_overflow", (b"\x7e" + b"\xff" * 7) * 9),
], ids=lambda value: value if isinstance(value, str) else "")
def test_tokens_before_the_damage_and_other_streams_count(cli, script, trace, container, kind, tail):
    script.allocate(BASE, MIB).raw(tail).stream().at(320).allocate(2 * BASE, MIB)
    assert_damaged(cli, trace(), kind, 2)


def test_a_cut_legacy_chunk(cli, script, trace):
    script.container("legacy").allocate(BASE, MIB).allocate(2 * BASE, MIB)
    (path := trace()).write_bytes(path.read_bytes()[:-3])
    assert_damaged(cli, path, "cut_chunk", 1)


def test_a_chunk_that_does_not_unpack_ends_its_stream(cli, script, trace):
    script.chunks(24, compress=True)
    for i in range(1, 6):
        script.allocate(i * BASE, MIB)
    chunks = files.read_rdf(path := trace())
    chunks[-2].data = b"not zstd"
    assert_damaged(cli, files.write_rdf(path, chunks), "bad_chunk", 1)


def test_an_interrupted_mesa_dump(cli, script, trace):
    script.container("legacy").stream((1, 6)).allocate(BASE, MIB).allocate(2 * BASE, MIB)
    data = (path := trace()).read_bytes()
    tokens = files.read_legacy(path)[-1].data[16:]
    path.write_bytes(data[:-len(tokens) - 32] + bytes(32) + tokens)
    assert_damaged(cli, path, "interrupted_dump", 2)


def test_deeply_nested_json_is_refused(cli, script, trace):
    script.system("[" * 100000).present()
    assert_refused(cli, trace(), "nested")


@pytest.mark.parametrize("seed", range(4))
def test_corrupted_files_are_read_or_refused_without_a_crash(cli, script, trace, seed):
    random = Random(seed)
    RandomTrace(script, random, 4, 10).fill(40).container(["rdf", "legacy"][seed % 2]).saved("mark", 64)
    whole = (path := trace()).read_bytes()
    for _ in range(20):
        data = bytearray(whole[:random.choice([len(whole)] * 3 + [random.randrange(1, len(whole))])])
        for _ in range(random.randint(1, 8)):
            data[random.randrange(len(data))] = random.choice([0, 0x7F, 0x80, 0xFF, random.randrange(256)])
        path.write_bytes(data)
        done = cli(random.choice(["info", "resources", "allocations", "timeline"]), path, status=None)
        assert done.returncode in (0, 3), done.stderr


@pytest.mark.slow
def test_a_cut_at_every_byte_gives_a_prefix_or_a_refusal(cli, script, trace, container):
    for i in range(3):
        script.at(320 * i).allocate(BASE + i * MIB, MIB).buffer(i + 1).bind(i + 1, BASE + i * MIB, MIB)
    script.at(3200).free(BASE).present()
    whole = (path := trace()).read_bytes()
    events = cli.json("events", path)
    counts = []
    for length in range(len(whole) + 1):
        path.write_bytes(whole[:length])
        done = cli("events", path, "--json", status=None)
        if done.returncode == 0:
            kept = json.loads(done.stdout)
            assert kept == events[:len(kept)], length
            counts.append(len(kept))
        else:
            assert (done.returncode, done.stdout) == (3, "") and path.name in done.stderr, length
    assert counts == sorted(counts) and counts[-1] == len(events)
    if container == "legacy":
        assert set(counts) >= set(range(1, len(events)))
