"""Writes each fuzz target's first inputs with our own writer: seeds.py BUILD FOLDER."""

import gzip
import json
import pickle
import struct
import subprocess
import sys
from pathlib import Path
from random import Random

import crash
import dumps
import files
import torch_run
from files import Chunk
from random_trace import RandomTrace
from script import BASE, MIB, Script, Type

SYSTEM = {
    "cpus": [{"name": "CPU", "speed": {"max": 1}, "numLogicalCores": 2}], "tidemark": {"version": 1},
    "gpus": [{"asic": {"ids": {"device": 1}}}, {"name": "GPU", "asic": {"ids": {"device": 0x73BF}}}],
    "os": {"name": "OS", "memory": {"physical": 5}}, "processes": [{"processId": 1234, "path": "/bin/game"}],
}
OVERRIDES = {"Components": [{"Structures": {"Group": [
    {"SettingName": "On", "Description": "Why", "Current": [1.5], "UserOverride": [1.5],
     "Supported": True}]}}]}
TEXTS = [
    "start", "peak", "640", "1.5s", "250 ms", "40µs", "1:02:03.5", "50%", "frame:2", "snapshot:early", "late",
    "512MiB", "1.5 GB", "18446744073709551616", "0x100001000", "ffff8000`00001000", "Größe", " a\\b=[c] ",
    "[Tidemark Snapshots]\nVersion=1\n[Added 0]\nName=new\\sone\nTicks=32100\n"
    "[Removed 0]\nName=early\nTicks=32064\n",
]


def random_script(build_dir, seed, n_events):
    return RandomTrace(Script(build_dir), Random(seed), 4, 8).fill(n_events).chunks(0)


def random_recording(build_dir, path, n_events):
    subprocess.run([build_dir / "tests" / "fuzz" / "write-random-trace", str(n_events), path], check=True)
    return path


def every_kind(build_dir):
    script = Script(build_dir).allocate(BASE, MIB).pages(BASE, MIB, MIB).snapshot("taken").misc(0).present()
    for id, type in enumerate(Type):
        script.at(32 * id).create(id, type).bind(id, BASE + 4096 * id, 8192)
    return script


def containers(build_dir, path):
    def small(kind):
        script = Script(build_dir).container(kind).saved("one", 32).saved("two", 64)
        return script.allocate(BASE, MIB).image(1).bind(1, BASE, MIB).name(1, "sky").at(320).present()

    for kind in "rdf", "legacy":
        yield small(kind).write(path).read_bytes()
        yield gzip.compress(path.read_bytes(), mtime=0)
        yield files.zstd_frame(path.read_bytes())
        yield random_script(build_dir, 1, 20).container(kind).write(path).read_bytes()
    yield random_recording(build_dir, path, 40).read_bytes()
    yield small("rdf").chunks(40, compress=True).stream().free(BASE).write(path).read_bytes()

    chunks = files.read_rdf(small("rdf").system(SYSTEM).overrides(OVERRIDES).write(path))
    process = Chunk("TraceProcessInfo", struct.pack("<II", 1234, 10) + b"/bin/game\0")
    yield files.write_rdf(path, [*chunks, process, files.snapshot_index(1, 0xFFFF)]).read_bytes()
    yield files.write_rdf(path, [*chunks[-3:], Chunk("DDEvent", b"")]).read_bytes()
    for address in 0, BASE, 2 * BASE:
        fault = crash.chunk(crash.KERNEL, crash.fault(address))
        yield files.write_rdf(path, [*chunks, fault, crash.MARKERS]).read_bytes()

    *machine, tokens, one, two = files.read_legacy(small("legacy").write(path))
    computer = struct.pack("<16s48s8xQIiii", b"Vendor", b"CPU\n", 1, 2, 3, 4, 5)
    system = Chunk(files.LEGACY_SYSTEM, computer, version=(1, 0))
    yield files.write_legacy(path, [one, system, tokens, two], (5, 4, 3, 2, 0, 124, 2, 1, 0)).read_bytes()
    yield files.write_legacy(path, machine).read_bytes() + bytes(32) + tokens.data[16:]


def tokens(build_dir, path):
    scripts = [every_kind(build_dir)] + [random_script(build_dir, seed, 8 << seed % 4) for seed in range(11)]
    for number, script in enumerate(scripts):
        streams = [chunk.data[16:] for chunk in files.read_legacy(script.container("legacy").write(path))
                   if chunk.kind == files.LEGACY_TOKENS]
        yield bytes([(0, 1, 4, 9, 16, 2)[number % 6]]) + b"\x02STREAM".join(streams)


def journals(build_dir, path):
    for n_events in range(30, 240, 20):
        chunks = files.read_rdf(random_recording(build_dir, path, n_events))
        yield b"".join(chunk.data for chunk in chunks if chunk.kind == "TidemarkJournal")


def texts(build_dir, path):
    return (text.encode() for text in TEXTS)


def pickles(build_dir, path):
    device = torch_run.train(torch_run.Device(), 3, layers=1, leaks=True)
    device.map(0, 3)
    for page in 0, 2:
        device.alloc(device.page(page), 512)
    device.map(1, 1, unmap=True)
    device.map(1, 1)
    device.log("oom", size=MIB, device_free=1)
    device.log("annotate", addr=device.page(0), user_metadata="name")
    device.log("snapshot")
    marks = [{"name": "Optimizer.step#", "stage": stage, "device": 0, "time_us": device.events[at]["time_us"]}
             for stage, at in (("START", 2), ("END", 20))]
    for event in device.events:
        del event["frames"][:-3]
    yield pickle.dumps(torch_run.snapshot(device, external_annotations=marks))
    yield pickle.dumps(torch_run.snapshot(device, torch_run.Device(1), keep=9), 2)
    yield pickle.dumps(list(device.list_segments()))


def allocator_dumps(build_dir, path):
    for dump, encoding in (dumps.vma3(), "utf-8"), (dumps.vma2(), "utf-8"), (dumps.d3d12ma(), "utf-16"):
        yield json.dumps(dump).encode(encoding)


TARGETS = {"container": containers, "dump": allocator_dumps, "pickle": pickles,
           "journal": journals, "text": texts, "tokens": tokens}


def write_seeds(build_dir, target, folder):
    """Returns the files."""
    folder.mkdir(parents=True, exist_ok=True)
    scratch = folder / "scratch"
    seeds = {folder / f"seed-{i}": data for i, data in enumerate(TARGETS[target](build_dir, scratch))}
    scratch.unlink(missing_ok=True)
    for path, data in seeds.items():
        path.write_bytes(data)
    return list(seeds)


if __name__ == "__main__":
    for name in TARGETS:
        write_seeds(Path(sys.argv[1]), name, Path(sys.argv[2]) / name)
