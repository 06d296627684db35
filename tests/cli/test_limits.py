"""What a file may ask for, and what happens when memory runs out. scripts/bench times the same files."""

import resource

import pytest

import costly
import files
from expect import assert_has
from files import Chunk
from script import BASE, GIB, KIB, MIB, PAGE

NO_MEMORY = "There is not enough memory"


@pytest.fixture
def capped(cli):
    """Like `cli`, with that much address space. AddressSanitizer needs terabytes, so it has no cap."""
    def run(cap, *args, **options):
        def set_cap():
            resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        return cli(*args, preexec_fn=None if sanitized else set_cap, **options)

    sanitized = b"__asan_init" in cli.program.read_bytes()
    run.has_cap = not sanitized
    return run


def names(value):
    return getattr(value, "__name__", "")


@pytest.mark.parametrize("write, cause", costly.REFUSED.items(), ids=names)
def test_a_file_past_a_limit_is_refused_in_little_memory(capped, tmp_path, write, cause):
    done = capped(GIB, "info", path := write(tmp_path / "costly.rmv"), status=3)
    assert done.stdout == "" and "costly.rmv" in done.stderr and cause in done.stderr
    path.unlink()


@pytest.mark.parametrize("write", [
    costly.huge_page_runs, costly.huge_times,
    *(pytest.param(write, marks=pytest.mark.slow)
      for write in (costly.many_streams, costly.many_chunks, costly.many_frames, costly.long_pauses)),
], ids=names)
def test_every_command_answers_a_costly_file_in_little_memory(capped, tmp_path, write):
    path = write(tmp_path / "costly.rmv")
    for command in costly.COMMANDS:
        done = capped(GIB, *costly.command_line(command, path), status=None)
        assert done.returncode in ((0, 1, 2) if command.startswith("check") else (0,)), (command, done.stderr)


# What follows a frame's magic, for content of that length. Content that is declared larger has been cut.
ZSTD_HEADERS = {
    "2 GiB window": lambda length: b"\x00\xa8",
    "single segment": lambda length: b"\xa0" + length.to_bytes(4, "little"),
    "single segment of 1 GiB": lambda length: b"\xe0" + GIB.to_bytes(8, "little"),
}


@pytest.mark.parametrize("split", [0, 99])
@pytest.mark.parametrize("header", ZSTD_HEADERS)
def test_a_small_zstd_frame_opens_whatever_it_declares(capped, cli, script, trace, header, split):
    script.at(320).allocate(BASE, MIB)
    events = cli.json("events", path := trace())
    data = path.read_bytes()
    frame = files.zstd_frame(data[split:])
    # The lowest bit marks the last block, which a cut frame lacks.
    blocks = bytes([frame[6] & (0xfe if header.endswith("1 GiB") else 0xff)]) + frame[7:]
    path.write_bytes((files.zstd_frame(data[:split]) if split else b"")
                     + frame[:4] + ZSTD_HEADERS[header](len(data) - split) + blocks)
    assert events and cli.json("events", path) == events
    if "GiB" in header and capped.has_cap:
        assert "not enough memory" in capped(256 * MIB, "events", path, status=3).stderr


def test_the_figures_of_huge_runs_and_times_are_exact(cli, tmp_path):
    state = cli.json("state", costly.huge_page_runs(tmp_path / "runs.rmv"))
    assert_has(state, {"bound_bytes": 64 * GIB,
                       "heaps": {"local": {"committed_bytes": 1999 * GIB + (2**20 - 1) * 2 * MIB}}})
    path, step = costly.huge_times(tmp_path / "times.rmv"), 32 * (2**56 - 1)
    assert cli.rows("to_ticks", "frames", path) == [step * n for n in range(1, 8)]
    assert cli.json("state", path, "--at", f"{3 * step - 1}s")["allocations"] == 3
    assert f"{7 * step} s" in cli("info", path).stdout


def test_files_at_the_limits_open(cli, tmp_path):
    deep = b'{"os": {"name": "Deep OS"}, "x": ' + b"[" * 63 + b"]" * 63 + b"}"
    streams = (costly.tokens(costly.TIMESTAMP + costly.PRESENT, i) for i in range(1024))
    path = costly.write(tmp_path / "full.rmv", *streams, Chunk("SystemInfo", deep))
    assert_has(cli.json("info", path), {"frames": 1024, "damaged": False, "computer": {"os": "Deep OS"}})
    path = costly.compress(costly.write_events(path, costly.PRESENT * 1_000_000))
    assert cli.json("info", path)["frames"] == 1_000_000


def test_the_start_of_a_vast_list_costs_little(capped, tmp_path):
    path = costly.much_work_submitted_often(tmp_path / "costly.rmv")
    assert capped(GIB, "frames", path, "--work", "--limit", 9).stdout.count("Render pass") == 7


@pytest.mark.slow
def test_an_export_of_endless_work_ends(cli, tmp_path):
    path = costly.much_work_submitted_often(tmp_path / "costly.rmv")
    n_slices = cli("export", path, "--output", "-").stdout.count('"depth"')
    assert n_slices == 200_000 + 8 * path.stat().st_size


def test_long_texts_are_cut(cli, script, trace):
    script.system({"os": {"name": "o" * 5000}}).buffer(1).name(1, "n" * 40 * KIB).snapshot("s" * 2000)
    script.at(32).destroy(1)
    assert cli.rows("name", "resources", path := trace(), "--at", 0) == ["n" * 32 * KIB]
    assert cli.rows("name", "snapshot", "list", path) == ["s" * 1024]
    assert cli.json("info", path)["computer"]["os"] == "o" * 4096
    assert cli.rows("object", "events", path, "--columns", "object")[-1] == "n" * 256 + "…"


@pytest.mark.slow
def test_growth_over_too_many_snapshots_asks_for_fewer(capped, cli, tmp_path):
    path = costly.many_snapshots(tmp_path / "costly.rmv")
    assert "too many moments" in capped(GIB, "growth", path, status=2).stderr
    assert len(cli.json("growth", path, "--at=start", "--at=32ticks", "--at=end", "--by=name")) == 20_000
    capped(GIB, "snapshot", "delete", path, "7")
    assert cli.rows("name", "snapshot", "list", path, "--limit", 8) == list("01234568")


def test_growth_over_too_many_groups_asks_for_fewer_moments(cli, tmp_path):
    events = [(costly.userdata(1, b"") + costly.PAUSE) * 1000,
              *(costly.buffer(i) + costly.bind(i, BASE, i + 1) for i in range(20_000)),
              costly.userdata(1, b"")]
    path = files.write_rdf(tmp_path / "costly.rmv", [costly.tokens(costly.TIMESTAMP + b"".join(events))])
    assert "too many moments" in cli("growth", path, "--by", "name", status=2).stderr


def busy_events():
    return b"".join(costly.PAUSE + costly.buffer(i) + costly.bind(i, BASE + i * 100, PAGE)
                    + costly.name(i, b"%d" % i) for i in range(1000)) * 150


def many_events(path):
    return costly.write_events(path, costly.allocate(BASE, GIB), busy_events())


def many_small_chunks(path):
    return costly.write(path, costly.tokens(costly.TIMESTAMP), *[costly.tokens(costly.PRESENT)] * 150_000)


def much_json(path):
    text = b"[" + b'{"a": 1},' * 99_000 + b'"' + b"\xff" * 2 * MIB + b'"]'
    return costly.write(path, costly.tokens(costly.TIMESTAMP), Chunk("SystemInfo", text))


def many_legacy_chunks(path):
    stream = Chunk(files.LEGACY_TOKENS, bytes(16) + costly.TIMESTAMP, version=(1, 6))
    path.write_bytes(files.write_legacy(path, [stream]).read_bytes()
                     + files.LEGACY_CHUNK.pack(99, 0, 0, 1, 16) * 600_000)
    return path


def least_cap(capped, path):
    """To within 4 MiB."""
    return next(cap for cap in range(16 * MIB, GIB, 4 * MIB) if capped(cap, "info", path, status=None).stdout)


@pytest.mark.slow
@pytest.mark.parametrize("write", [many_events, many_small_chunks, much_json, many_legacy_chunks], ids=names)
def test_running_out_of_memory_in_a_load_names_the_file(capped, cli, tmp_path, write):
    least = least_cap(capped, costly.write_events(tmp_path / "tiny.rmv"))
    whole = cli("info", path := write(tmp_path / "large.rmv")).stdout
    for n_refused, cap in enumerate(range(least + 4 * MIB, GIB, 6 * MIB)):
        done = capped(cap, "info", path, status=None)
        if done.returncode == 0:
            break
        assert done.returncode == 3 and f"large.rmv”: {NO_MEMORY}" in done.stderr, (cap, done.stderr)
    assert n_refused > 3 and done.stdout == whole


@pytest.mark.slow
def test_running_out_of_memory_in_a_query_is_an_error(capped, tmp_path):
    path = costly.write_events(tmp_path / "frames.rmv", costly.PRESENT * 8_000_000)
    assert "8000000" in capped(512 * MIB, "info", path).stdout
    assert capped(512 * MIB, "frames", path, status=3).stderr == f"tidemark-cli: {NO_MEMORY}\n"
