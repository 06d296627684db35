"""What the recorder reads of the system, from files that stand in for it."""

import pytest

import mock_layer
from lavapipe import lavapipe_env
from script import MIB

HEAD = "pos:\t0\nflags:\t02100002\nmnt_id:\t25\n"
FIGURES = "in_video_memory_bytes in_system_memory_bytes evicted_bytes"


def client(number, *lines, device="0000:03:00.0"):
    return HEAD + "".join(f"{line}\n" for line in (
        f"drm-client-id:\t{number}", f"drm-pdev:\t{device}", *lines))


AMDGPU = client(7, "drm-total-vram:\t900 MiB", "drm-shared-vram:\t4 MiB", "drm-resident-vram:\t600 MiB",
                "drm-resident-gtt:\t2048 KiB", "drm-resident-gds:\t4096", "drm-memory-vram:\t614400 KiB",
                "drm-memory-gtt: \t2048 KiB", "amd-evicted-vram:\t307200 KiB",
                "amd-evicted-visible-vram:\t8 KiB")
OLDER_AMDGPU = client(8, "drm-memory-vram:\t1024 KiB", "drm-memory-gtt: \t3072 KiB")
XE = client(7, "drm-resident-vram0:\t23992 KiB", "drm-resident-vram1:\t8 KiB", "drm-resident-system:\t4096",
            device="0000:04:00.0")


@pytest.fixture
def record(cli, build_dir, tmp_path):
    def record(*descriptors, files=None, scene="level"):
        root = tmp_path / "root"
        (root / "proc/self/fd").mkdir(parents=True)
        written = dict(files or {})
        for number, (target, text) in enumerate(descriptors):
            (root / f"proc/self/fd/{number}").symlink_to(target)
            written[f"proc/self/fdinfo/{number}"] = text
        for name, text in written.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        cli("record", "--output", tmp_path / "out.rmv", "--", build_dir / "tests" / "vulkan-scene", scene,
            env={**lavapipe_env(build_dir), **mock_layer.write_manifest(build_dir, tmp_path, "gpu"),
                 "TIDEMARK_RECORD_SYSTEM_ROOT": str(root)})
        return tmp_path / "out.rmv"
    return record


@pytest.mark.parametrize("texts, figures", [
    ([AMDGPU, AMDGPU], (600 * MIB, 2 * MIB, 300 * MIB)),
    ([OLDER_AMDGPU], (MIB, 3 * MIB, None)),
    ([AMDGPU, XE], (600 * MIB + 24000 * 1024, 2 * MIB + 4096, 300 * MIB)),
    ([client(1, "drm-resident-local0:\t5 MiB", "drm-resident-stolen-local0:\t1 MiB")], (5 * MIB, 0, None)),
    ([HEAD, "drm-resident-vram\n" + "x" * 999], (None, None, None)),
], ids=["duplicated", "older amdgpu", "two GPUs", "i915", "nothing"])
def test_the_kernels_figures(cli, record, texts, figures):
    path = record(("/tmp/log", client(9, "drm-resident-vram:\t1 MiB")),
                  *(("/dev/dri/renderD128", text) for text in texts))
    assert set(cli.rows(FIGURES, "process", path)) == {figures}


def test_a_large_eviction_is_a_finding(cli, record):
    path = record(("/dev/dri/card0", AMDGPU))
    assert cli.rows("kind size_bytes", "findings", path) == [("over_heap", 300 * MIB)]


def test_an_overfull_heap_quotes_the_kernel(cli, record):
    path = record(("/dev/dri/card0", AMDGPU), scene="overfull")
    [finding] = cli.json("findings", path, "--kind", "over_heap")
    assert (finding["heap"], finding["name"], finding["size_bytes"]) == ("local", "instances", 8 * MIB)
    assert "kept 600.00 MiB for the process in video memory" in finding["detail"]
    assert "evicted 300.00 MiB" in finding["detail"]


def test_a_small_eviction_is_no_finding(cli, record):
    assert cli.json("findings", record(("/dev/dri/card0", AMDGPU.replace("307200", "20480")))) == []


@pytest.mark.parametrize("host, name", [
    ("run/host/os-release", "SteamOS (container: Steam Runtime 3)"),
    ("run/host/usr/lib/os-release", "SteamOS (container: Steam Runtime 3)"),
    ("elsewhere", "Steam Runtime 3")])
def test_a_container_names_its_host(cli, record, host, name):
    path = record(files={"etc/os-release": 'PRETTY_NAME="Steam Runtime 3"\n',
                         host: 'NAME=Steam\nPRETTY_NAME="SteamOS"\n'})
    assert f"{name}\n" in cli("info", path).stdout
