"""Tidemark under a prefix that it was not built for: from this build, and from the Debian packages.

scripts/package makes those from the release archive, and removes the source and build trees that it used.
"""

import shutil
import subprocess
from pathlib import Path

import pytest

from desktop import TIMEOUT, eventually, wait_for
from driver import APP_ID, APP_PATH
from graph import Graph
from lavapipe import lavapipe_env
from programs import ROOT, run
from script import SECOND


@pytest.fixture
def packages():
    found = sorted((ROOT / "build-package").glob("tidemark*.deb"))
    if not found:
        pytest.skip("scripts/package has not been run")
    return [path for path in found if "dbgsym" not in path.name]


def install_build(request, root):
    run("meson", "install", "-C", request.getfixturevalue("build_dir"), "--no-rebuild", "--destdir", root)


def install_packages(request, root):
    """With the list of the system's packages, for dpkg to check the dependencies against."""
    database = root / "var" / "lib" / "dpkg"
    for folder in "info", "updates":
        (database / folder).mkdir(parents=True)
    records = Path("/var/lib/dpkg/status").read_text().split("\n\n")
    (database / "status").write_text("\n\n".join(record for record in records
                                                 if not record.startswith("Package: tidemark")))
    shutil.copy("/var/lib/dpkg/info/format", database / "info")
    run("dpkg", f"--root={root}", f"--log={root / 'log'}", "--force-not-root", "--install",
        *request.getfixturevalue("packages"), PATH="/usr/sbin:/usr/bin:/sbin:/bin")


@pytest.fixture(params=[install_build, install_packages], ids=["build", "packages"])
def prefix(request, tmp_path):
    request.param(request, tmp_path / "root")
    program, = (tmp_path / "root").rglob("bin/tidemark")
    prefix = program.parents[1].rename(tmp_path / "a préfix")
    # What the system's triggers do, or an installation without DESTDIR.
    run("glib-compile-schemas", prefix / "share" / "glib-2.0" / "schemas")
    run("update-mime-database", prefix / "share" / "mime")
    run("update-desktop-database", prefix / "share" / "applications")
    return prefix


def test_what_is_installed(prefix):
    languages = [line for line in (ROOT / "po" / "LINGUAS").read_text().splitlines() if line[:1].isalpha()]
    expected = [
        f"applications/{APP_ID}.desktop", f"metainfo/{APP_ID}.metainfo.xml",
        f"icons/hicolor/scalable/apps/{APP_ID}.svg", f"icons/hicolor/symbolic/apps/{APP_ID}-symbolic.svg",
        "man/man1/tidemark.1*", "man/man1/tidemark-cli.1*", "bash-completion/completions/tidemark",
        "bash-completion/completions/tidemark-cli",
        *(f"locale/{language}/LC_MESSAGES/tidemark.mo" for language in languages)]
    assert [name for name in expected if not list((prefix / "share").glob(name))] == []


def test_a_trace_opens_through_the_desktop(prefix, desktop, app_env, sample, tmp_path):
    def has_window(title):
        return desktop.run("xdotool", "search", "--onlyvisible", "--name", f"^{title}$")

    bus = desktop.session_bus
    env = {**app_env, "PATH": f"{prefix / 'bin'}:{app_env['PATH']}",
           "XDG_DATA_DIRS": f"{prefix}/share:/usr/share"}
    try:
        # The second is known only by its content, and goes to the program that the first started.
        for path in sample, shutil.copy(sample, tmp_path / "no extension"):
            subprocess.run(["gio", "open", path], env=env, check=True, timeout=TIMEOUT)
            wait_for(lambda: has_window(Path(path).name))
        process = bus.ask_daemon("GetConnectionUnixProcessID", APP_ID)
        assert Path(f"/proc/{process}/exe").readlink() == prefix / "bin" / "tidemark"
        for window in 1, 2:
            eventually(lambda: bus.call(APP_ID, f"{APP_PATH}/window/{window}", "org.gtk.Actions.Describe",
                                        "s", "pane")[2], ["timeline"])
    finally:
        if bus.ask_daemon("NameHasOwner", APP_ID):
            bus.call(APP_ID, APP_PATH, "org.gtk.Actions.Activate", "sava{sv}", "quit", [], {})
        eventually(lambda: bus.ask_daemon("NameHasOwner", APP_ID), False)


def test_the_programs_use_the_files_under_their_prefix(prefix, launch, cli, script, trace, german_numbers):
    """Each file is changed first, so that a copy elsewhere cannot stand in for it."""
    share = prefix / "share"
    cli.program = prefix / "bin" / "tidemark-cli"
    assert "Menu 2" in cli.rows("name", "snapshot", "list", share / "tidemark" / "sample.rmv")
    script.at(3 * SECOND).present()
    trace().replace(share / "tidemark" / "sample.rmv")
    (share / "glib-2.0" / "schemas" / "a.gschema.override").write_text(f"[{APP_ID}]\ntime-unit='ms'\n")
    run("glib-compile-schemas", share / "glib-2.0" / "schemas")
    (share / "locale" / "xx" / "LC_MESSAGES").mkdir(parents=True)
    (share / "xx.po").write_text('msgid "Open _Sample"\nmsgstr "Xample"\nmsgid "Commands:"\nmsgstr "Xs:"')
    run("msgfmt", "-o", share / "locale" / "xx" / "LC_MESSAGES" / "tidemark.mo", share / "xx.po")
    env = {**german_numbers, "LC_MESSAGES": "de_DE.UTF-8", "LANGUAGE": "xx"}

    assert "Xs:" in cli("--help", env=env).stdout
    app = launch(program=prefix / "bin" / "tidemark", **env)
    app.click("Xample")
    assert Graph(app).heading()[2] == "3.000,000 ms"


def test_the_recorder_works(prefix, cli, build_dir, tmp_path):
    cli.program = prefix / "bin" / "tidemark-cli"
    workload = build_dir / "tests" / "vulkan-workload"
    done = cli("record", "--output", tmp_path / "new.rmv", "--", workload, "known",
               env={**lavapipe_env(build_dir), "VK_LOADER_DEBUG": "layer"})
    layers = [line for line in done.stderr.splitlines() if "libVkLayer_tidemark" in line]
    assert layers and all(str(prefix) in line for line in layers)
    assert cli.json("info", tmp_path / "new.rmv")["events"] > 0


def test_a_missing_schema_is_explained(request, app_env, tmp_path):
    install_build(request, tmp_path)
    program, = tmp_path.rglob("bin/tidemark")
    done = subprocess.run([program], env={**app_env, "XDG_DATA_DIRS": str(tmp_path)}, capture_output=True,
                          text=True, timeout=TIMEOUT)
    assert done.returncode == 1 and f"glib-compile-schemas on “{program.parents[1]}/share" in done.stderr


def test_the_command_lines_package_does_not_need_gtk(packages):
    needs = {path.name.split("_")[0]: run("dpkg-deb", "--field", path, "Depends") for path in packages}
    assert "libgtk-4" in needs["tidemark"]
    assert "gtk" not in needs["tidemark-cli"] and "adwaita" not in needs["tidemark-cli"]
