"""Files as they come: odd paths, pipes, compression, slow clocks, and any locale."""

import gzip
import json
import os
import subprocess
import threading
from xml.etree import ElementTree

import pytest

import files
from expect import assert_has
from files import Chunk
from script import BASE, MIB

PACKERS = {
    "gzip": gzip.compress,
    "gzip in two members": lambda data: gzip.compress(data[:99]) + gzip.compress(data[99:]),
    "zstd": files.zstd_frame,
    "pzstd": lambda data: b"".join(b"\x50\x2a\x4d\x18\4\0\0\0size" + files.zstd_frame(part)
                                   for part in (data[:99], data[99:])),
    "zstd --long=30": lambda data: files.zstd_frame(data).replace(b"\x00\x38", b"\x00\xa0", 1),
}


@pytest.fixture
def path(script, trace):
    for i in range(1, 6):
        script.at(320 * i).allocate(i * BASE, MIB).present()
    return trace


@pytest.mark.parametrize("name", [b"TRACE.RMV", b"no extension", "Größe ☀.Rmv".encode(), b"caf\xe9.rmv",
                                  b"%s%n<b>&.rmv", b"two\nlines\x1b[2J.rmv", b"-dash.rmv"])
def test_any_name_opens_and_takes_snapshots(cli, path, tmp_path, name):
    path().rename(tmp_path / os.fsdecode(name))
    for locale in "C", "C.UTF-8":
        options = {"cwd": tmp_path, "env": {"LC_ALL": locale}}
        assert '"in_file": true' in cli("snapshot", "add", "--json", "--", name, **options).stdout
        cli("timeline", "--image", b"./" + name + b".svg", "--", name, **options)
        ElementTree.parse(tmp_path / os.fsdecode(name + b".svg"))
        refusal = cli("info", "--", name + b".svg", status=3, **options).stderr
        assert refusal.count("\n") == 1 and "\x1b" not in refusal
    assert len(files.stored_snapshots(tmp_path / os.fsdecode(name))) == 2


def test_a_symbolic_link_stays_one(cli, path, tmp_path):
    (link := tmp_path / "link").symlink_to(target := path())
    cli("snapshot", "add", link, "--name", "through", "--at", 320)
    assert link.is_symlink() and files.stored_snapshots(target) == [("through", 320)]


def test_a_named_pipe(cli, path, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[gzip.compress(path().read_bytes())], daemon=True).start()
    assert not cli.json("snapshot", "add", pipe, "--name", "piped")["in_file"]
    assert cli.rows("name", "snapshot", "list", path()) == ["piped"]


def test_standard_input_from_a_file(cli, path):
    with path().open() as file:
        assert cli.json("state", "-", stdin=file)["allocations"] == 5


@pytest.mark.parametrize("packer", PACKERS)
def test_a_trace_compressed_whole(cli, container, path, packer):
    events = cli.json("events", file := path())
    file.write_bytes(packed := PACKERS[packer](file.read_bytes()))
    assert cli.json("events", file) == events and not cli.json("info", file)["damaged"]
    assert not cli.json("snapshot", "add", file)["in_file"] and file.read_bytes() == packed


def test_a_compressed_trace_that_is_cut_or_corrupt(cli, script, path):
    script.container("legacy")
    events = cli.json("events", file := path())
    data = file.read_bytes()
    bad_checksum = gzip.compress(data[-20:])[:-8] + bytes(8)
    for packed in gzip.compress(data, 0)[:-28], gzip.compress(data[:-20]) + bad_checksum:
        file.write_bytes(packed)
        assert cli.json("events", file) == events[:6] and cli.json("info", file)["damaged"]
    file.write_bytes(gzip.compress(data)[:-8] + bytes(8))
    assert "compressed data is corrupt" in cli("info", file, status=3).stderr


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["GpuMemSegment", "AdapterInfo", "SystemInfo", "DriverOverrides",
                                  "TraceProcessInfo", "RmvSnapshotData", "RmvSnapshotIndex"])
def test_an_optional_chunk_may_be_missing_or_malformed(cli, path, kind):
    file = path()
    chunks = [chunk for chunk in files.read_rdf(file) if chunk.kind != kind]
    junk = b"\xff" * 300
    for extra in [], [Chunk(kind, b"")], [Chunk(kind, junk[:7])], [Chunk(kind, junk, junk[:8])]:
        assert_has(cli.json("info", files.write_rdf(file, extra + chunks)), {"events": 10, "damaged": False})


@pytest.mark.slow
@pytest.mark.parametrize("rate, end, microseconds", [(0, "1600 ticks", 1600), (1, "1600.000000 s", 1600e6),
                                                     (999_999, "0.001600 s", 1600.001)])
def test_slow_clocks(cli, script, trace, tmp_path, rate, end, microseconds):
    script.rate(rate).allocate(BASE, MIB).at(1600).present().snapshot("last")
    assert end in cli("snapshot", "list", trace()).stdout
    exported = json.loads(cli("export", trace(), "--output", "-").stdout)["traceEvents"]
    assert [event["ts"] for event in exported if event["name"] == "last"] == [microseconds]
    for unit in "ticks", "ms", "s", "clock":
        cli("timeline", trace(), "--time-unit", unit, "--image", tmp_path / "graph.png")


@pytest.fixture(scope="session")
def locales(tmp_path_factory):
    """Where to find German, with its decimal comma, and Turkish, whose I is not an i."""
    folder = tmp_path_factory.mktemp("locales")
    for name in "de_DE", "tr_TR":
        subprocess.run(["localedef", "-i", name, "-f", "ISO-8859-9", folder / name], check=True)
    return str(folder)


@pytest.mark.slow
@pytest.mark.parametrize("locale", ["de_DE", "tr_TR"])
def test_what_programs_read_is_the_same_in_any_locale(cli, sample, locales, tmp_path, locale):
    env = {"LOCPATH": locales, "LC_ALL": locale, "LANGUAGE": "C"}
    assert ",00 MiB" in cli("info", sample, env=env).stdout
    for command in ["info", "state --at 1.5s", "resources --min-size 1.5MiB", "resources --group",
                    "resources --search MINIMAP", "allocations", "timeline", "growth", "segment", "frames",
                    "compare --base 12.5% --diff end", "check --max-bound 99.5GiB", "export --output -",
                    "events --limit 3000", "events --search BIND --limit 9", "resource 0"]:
        name, *options = command.split()
        for form in "--json", "--csv":
            expected = cli(name, sample, *options, form).stdout
            assert "\n" in expected.strip(), command
            assert cli(name, sample, *options, form, env=env).stdout == expected, command

    cli("timeline", sample, "--image", tmp_path / "graph.svg", env=env)
    shapes = [shape.get("d", "") for shape in ElementTree.parse(tmp_path / "graph.svg").iter()]
    assert any("." in shape for shape in shapes) and not any("," in shape for shape in shapes)


@pytest.mark.slow
def test_text_from_a_file_does_nothing_in_any_output(cli, script, trace, tmp_path):
    text = '=<x a="1">&%s%n,\n\x1b]0;\x07\x9b\u202e'
    script.system({"os": {"name": text}, "processes": [{"processId": 1234, "name": text}]})
    script.overrides({"Components": [{"Structures": {"G": [
        {"SettingName": text, "Description": text, "Current": text, "UserOverride": text}]}}]})
    script.saved(text, 0).saved("b", 32).allocate(BASE, MIB).at(64).buffer(1).bind(1, BASE, MIB).name(1, text)
    file = script.snapshot(text).write(tmp_path / "names.rmv")
    for command in ["info", "resources", "resources --group", "resource 0", "allocations", "growth",
                    "segment", "compare --base start --diff end", "events", f"address {BASE}",
                    "snapshot list"]:
        words = command.split()
        line = [*words, file] if words[0] == "snapshot" else [words[0], file, *words[1:]]
        table, csv, data = (cli(*line, *form).stdout for form in ([], ["--csv"], ["--json"]))
        assert '=<x a="1">&%s%n,\\n\\x1b]0;\\x07\\x9b\\u202e' in table, command
        assert '"\'=<x a=""1"">&%s%n,\\n\\x1b' in csv and '"=<x' not in csv, command
        assert json.loads(data) and not set(table + csv + data) & set("\x1b\x07\x9b\u202e"), command
    exported = json.loads(cli("export", file, "--output", "-").stdout)["traceEvents"]
    assert text in [event["name"] for event in exported]
    cli("timeline", file, "--image", tmp_path / "graph.svg")
    assert not any(shape.tag.endswith("}x") for shape in ElementTree.parse(tmp_path / "graph.svg").iter())
