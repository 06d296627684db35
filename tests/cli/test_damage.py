"""Files that are refused, and files that are read in part."""

import ctypes
import json
from random import Random

import pytest

import files
from expect import assert_has
from files import Chunk
from random_trace import RandomTrace
from script import BASE, MIB, bits


def assert_refused(cli, path, cause=""):
    done = cli("info", path, status=3)
    assert done.stdout == "" and path.name in done.stderr and cause in done.stderr


def assert_damaged(cli, path, kind, allocations):
    assert_has(cli.json("info", path), {"damaged": True, "damage": [{"kind": kind}]})
    assert "damaged" in cli("state", path).stderr
    assert cli.json("state", path)["allocations"] == allocations


@pytest.mark.parametrize("content, cause", [
    (b"", "empty"), (b"plain text, " * 9, "not a"), (b"MINI", "header"), (b"AMD_RDF ", "header"),
    (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"), (b"PK\3\4" + bytes(40), "zip archive"),
    (b"B00P" + bytes(60), "Radeon GPU Profiler"), (b"\x1f\x8b\x08\0", "compressed, and cut short"),
    (files.RDF_HEADER.pack(b"AMD_RDF ", 4, 0, 32, 0), "RDF version 4"),
    (files.RDF_HEADER.pack(b"AMD_RDF ", 3, 0, 0, 0) + bytes(99), "index is missing"),
    (files.RDF_HEADER.pack(b"AMD_RDF ", 3, 0, 32, -16), "index is missing"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_what_is_no_trace_is_refused(cli, tmp_path, content, cause):
    (tmp_path / "bad.rmv").write_bytes(content)
    assert_refused(cli, tmp_path / "bad.rmv", cause)


def test_a_missing_file_and_a_folder_are_refused(cli, tmp_path):
    assert_refused(cli, tmp_path / "missing.rmv", "No such file")
    assert_refused(cli, tmp_path, "folder")


def test_a_file_without_permission_is_refused(cli, sample):
    def obey_permissions():
        """Root too: this drops CAP_DAC_OVERRIDE and CAP_DAC_READ_SEARCH with PR_CAPBSET_DROP."""
        for capability in 1, 2:
            ctypes.CDLL(None).prctl(24, capability, 0, 0, 0)

    sample.chmod(0)
    done = cli("info", sample, status=3, preexec_fn=obey_permissions)
    assert "sample.rmv”: Permission denied" in done.stderr


@pytest.mark.parametrize("kind, cause", [
    ("SqttData", "GPU Profiler"), ("RawAccelStruct", "Raytracing Analyzer"), ("Other", "another AMD tool")])
def test_another_tools_file_is_refused(cli, tmp_path, kind, cause):
    assert_refused(cli, files.write_rdf(tmp_path / "other.rdf", [Chunk(kind, b"data")]), cause)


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


def test_the_warning_says_what_is_lost_and_from_when(cli, script, trace):
    script.at(32_000).present().stream().at(3200).present().raw(b"\x02").at(6400).present()
    assert "Events of stream 1 after 0.000320 s are lost: an event has an unknown type." in cli(
        "state", trace()).stderr
    assert_has(cli.json("info", trace())["damage"], [{"stream": 1, "from_ticks": 3200}])


def test_a_cut_legacy_chunk(cli, script, trace):
    script.container("legacy").allocate(BASE, MIB).allocate(2 * BASE, MIB)
    (path := trace()).write_bytes(path.read_bytes()[:-3])
    assert_damaged(cli, path, "cut_chunk", 1)


@pytest.mark.parametrize("field, value", [("data", b"not zstd"), ("compression", 2), ("unpacked_size", 23),
                                          ("unpacked_size", 25), ("unpacked_size", 2**62)])
def test_a_chunk_that_does_not_unpack_ends_its_stream(cli, script, trace, field, value):
    script.chunks(24, compress=True)
    for i in range(1, 6):
        script.allocate(i * BASE, MIB)
    chunks = files.read_rdf(path := trace())
    setattr(chunks[-2], field, value)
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
