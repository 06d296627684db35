"""An output replaces only an earlier output of its kind, and only once it is on the disk."""

import json
import struct
import subprocess
import shutil
import zlib

import pytest

import dumps

COMMANDS = {"json": ["export", "--output"], "html": ["report", "--output"], "md": ["report", "--output"],
            "png": ["timeline", "--image"], "svg": ["timeline", "--image"]}


def png():
    chunks = [(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0)), (b"IDAT", zlib.compress(bytes(4))),
              (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        for name, data in chunks)


OF_OTHERS = {
    "json": [json.dumps({**dumps.vma3(), "DefaultPools": {}, "CustomPools": {}}).encode(),
             b'{"traceEvents": [{"ph": "X", "name": "aten::mm"}]}', b"{}", b"\0"],
    "html": [b'<!DOCTYPE html>\n<html lang="en">\n<title>Home</title>'],
    "md": [b"# Read me\n\nRun it:\n\n```text\nmake\n```\n"], "png": [png()],
    "svg": [b'<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"><rect/></svg>']}


def write(cli, trace, path, **options):
    command, option = COMMANDS[path.suffix[1:]]
    return cli(command, trace, option, path, **options)


@pytest.mark.parametrize("suffix", COMMANDS)
def test_it_replaces_its_kind_and_an_empty_file_and_nothing_else(cli, sample, tmp_path, suffix):
    path = tmp_path / f"out.{suffix}"
    path.touch()
    write(cli, sample, path)
    write(cli, sample, path, env={"LANGUAGE": "de"})
    write(cli, sample, path)
    assert path.stat().st_size > 1000
    for content in *OF_OTHERS[suffix], sample.read_bytes():
        path.write_bytes(content)
        assert "not an earlier output" in write(cli, sample, path, status=2).stderr
        assert path.read_bytes() == content
    assert sorted(tmp_path.iterdir()) == [path, sample]


def test_it_does_not_replace_another_kind_of_output_or_write_through_a_link(cli, sample, tmp_path):
    write(cli, sample, report := tmp_path / "report.md")
    before = report.read_bytes()
    (link := tmp_path / "link.json").symlink_to(report)
    for path in report, link:
        cli("export", sample, "--output", path, status=2)
    assert report.read_bytes() == before


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is absent")
@pytest.mark.parametrize("words", [["export", "--output", "out.json"], ["snapshot", "add"]])
def test_it_is_flushed_before_it_is_renamed(cli, sample, tmp_path, words):
    sample.chmod(0o444)
    subprocess.run(["strace", "-y", "-e", "fsync,/^rename", "-o", "calls", *cli.command(*words, sample)],
                   env={**cli.env, "ASAN_OPTIONS": "detect_leaks=0"}, cwd=tmp_path, check=True)
    flush, rename, *_ = (tmp_path / "calls").read_text().splitlines()
    assert flush.startswith("fsync") and ".tidemark-" in flush and rename.startswith("rename")


def test_a_link_to_a_file_that_is_not_there_yet_stays_a_link(cli, sample, tmp_path):
    link, loop, target = tmp_path / "latest.md", tmp_path / "loop.md", tmp_path / "public" / "report.md"
    target.parent.mkdir()
    link.symlink_to("public/report.md")
    loop.symlink_to("loop.md")
    cli("report", sample, "--output", link)
    assert link.is_symlink() and "minimap" in target.read_text() and not target.stat().st_mode & 0o111
    cli("report", sample, "--output", loop, status=3)
