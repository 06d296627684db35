"""The files that tell the desktop and the distributions about Tidemark."""

import json
import re
import struct
from pathlib import Path
from xml.etree import ElementTree

import pytest

from lavapipe import lavapipe_env
from programs import ROOT, run
from script import SECOND

APP_ID = "org.tidemark.Tidemark"
TRACE, CRASH_DUMP = "application/x-amd-rmv", "application/x-amd-rgd"
GZIP, ZSTD = (f"application/x-{kind}-compressed-amd-rmv" for kind in ("gzip", "zstd"))
# The start of a zstd frame that holds the 72 bytes of a table of heaps.
PACKED_HEAPS = b"\x28\xb5\x2f\xfd\x20\x48"

# None of these depends on how the programs were compiled.
pytestmark = pytest.mark.slow


@pytest.fixture
def data(build_dir):
    return build_dir / "data"


def test_the_desktop_file_is_valid(data):
    assert run("desktop-file-validate", data / f"{APP_ID}.desktop") == ""


def test_the_appstream_metadata_is_valid(data):
    run("appstreamcli", "validate", "--no-net", "--explain", data / f"{APP_ID}.metainfo.xml")


def test_the_schema_is_valid():
    assert run("glib-compile-schemas", "--strict", "--dry-run", ROOT / "data") == ""


@pytest.mark.parametrize("name, side", [(f"scalable/apps/{APP_ID}.svg", "128"),
                                        (f"symbolic/apps/{APP_ID}-symbolic.svg", "16")])
def test_the_icons_are_plain_shapes_on_the_usual_canvas(name, side):
    icon = ElementTree.parse(ROOT / "src" / "app" / "icons" / name).getroot()
    assert (icon.get("width"), icon.get("height")) == (side, side)
    # GTK recolours the fills of a symbolic icon, and not its strokes.
    assert {element.tag.split("}")[1] for element in icon.iter()} <= {"svg", "g", "path", "rect"}
    assert not any(element.get("stroke") for element in icon.iter())


def test_all_agree_on_the_types_and_the_version(data, cli):
    metainfo = ElementTree.parse(data / f"{APP_ID}.metainfo.xml")
    defined = [element.get("type") for element in ElementTree.parse(data / f"{APP_ID}.xml").getroot()]
    opened = re.search(r"^MimeType=(.*);$", (data / f"{APP_ID}.desktop").read_text(), re.MULTILINE)[1]
    assert defined == opened.split(";") == [element.text for element in metainfo.iter("mediatype")]

    version = cli("--version").stdout.split()[1]
    assert metainfo.find("releases/release").get("version") == version
    assert (ROOT / "debian" / "changelog").read_text().startswith(f"tidemark ({version})")


def test_the_flatpak_manifest_fits_the_build(build_dir):
    manifest = json.loads((ROOT / f"{APP_ID}.json").read_text())
    build = json.loads(run("meson", "introspect", "--buildoptions", "--installed", build_dir))
    options = {option["name"]: option for option in build["buildoptions"]}
    installed = {Path(path).name for path in build["installed"].values()}
    assert {manifest["command"], manifest["id"] + ".desktop"} <= installed
    for given in manifest["modules"][-1]["config-opts"]:
        name, value = given.removeprefix("-D").split("=")
        assert value in options[name].get("choices", ("true", "false"))


@pytest.fixture
def type_of(data, tmp_path):
    """A function that gives the type that the desktop sees in a file of that content and name."""
    share = tmp_path / "share"
    (share / "mime" / "packages").mkdir(parents=True)
    (share / "mime" / "packages" / "ours.xml").symlink_to(data / f"{APP_ID}.xml")
    assert run("update-mime-database", share / "mime", XDG_DATA_HOME=share) == ""

    def type_of(content, name="unnamed"):
        (tmp_path / name).write_bytes(content)
        return run("gio", "info", "-a", "standard::content-type", tmp_path / name, XDG_DATA_HOME=share,
                   GIO_USE_VFS="local").split()[-1]
    return type_of


def rdf(first_chunks):
    return struct.pack("<8sIIqq", b"AMD_RDF ", 3, 0, 32 + 256, 0) + first_chunks.ljust(256, b"\0")


def test_types_by_name(type_of):
    names = {"a.rmv": TRACE, "B.RMV": TRACE, "a.rgd": CRASH_DUMP, "a.rmv.gz": GZIP, "a.rgd.gz": GZIP,
             "a.rmv.zst": ZSTD, "a.rgd.zst": ZSTD}
    assert {name: type_of(b"\1\2\3", name) for name in names} == names


def test_traces_are_known_by_their_content(type_of, script, trace, container):
    script.at(SECOND).present()
    assert type_of(trace().read_bytes()) == TRACE


def test_a_compressed_table_of_heaps_is_known(type_of):
    assert type_of(rdf(PACKED_HEAPS)) == TRACE
    assert type_of(rdf(struct.pack("<Q", 3) + PACKED_HEAPS)) == CRASH_DUMP


def test_a_recording_is_known_by_its_content(type_of, cli, build_dir, tmp_path):
    cli("record", "--output", tmp_path / "new.rmv", "--", build_dir / "tests" / "vulkan-workload", "known",
        env=lavapipe_env(build_dir))
    assert type_of((tmp_path / "new.rmv").read_bytes()) == TRACE


def test_real_captures_are_known_by_their_content(type_of, shared):
    types = {"real/vulkan-2020-legacy.rmv": TRACE, "real/vulkan-2025.rmv": TRACE, "cases/mesa.rmv": TRACE,
             "real/dx12-crash-2024.rgd": CRASH_DUMP}
    assert {name: type_of((shared / "traces" / name).read_bytes()) for name in types} == types


@pytest.mark.parametrize("content", [
    b"MINIMUM REQUIREMENTS\n\nA computer, and some patience.\n", b"MINI\1\0\0\0" + bytes(100), rdf(b""),
    rdf(struct.pack("<Q", 3) + b'{"cpus": []}'), rdf(b"\x28\xb5\x2f\xfd\x20\x80"),
], ids=["text", "other MINI", "RDF of zeros", "RDF of another tool", "RDF with another frame"])
def test_other_files_with_those_first_bytes_are_left_alone(type_of, content):
    assert type_of(content) in ("text/plain", "application/octet-stream")
