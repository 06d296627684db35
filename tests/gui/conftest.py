"""Fixtures for tests of the window. driver.py says how to drive it."""

import contextlib
import subprocess
import tempfile
from pathlib import Path

import pytest

from desktop import OLDEST_GTK, Desktop
from driver import DOUBLE_CLICK_MS, App


@pytest.fixture(scope="session")
def desktop():
    # Not under pytest's own folder, whose path can be too long for a socket.
    with tempfile.TemporaryDirectory(prefix="tidemark-") as folder, Desktop(Path(folder)) as desktop:
        desktop.start()
        yield desktop


@pytest.fixture
def animations():
    return False


@pytest.fixture
def app_env(desktop, cli, animations):
    """What tidemark runs with: the desktop, and the home folder of `cli`."""
    settings = Path(cli.env["XDG_CONFIG_HOME"]) / "gtk-4.0" / "settings.ini"
    settings.parent.mkdir(parents=True)
    # GTK 4.8 leaks a date whenever it looks for recent files that are too old.
    settings.write_text(f"[Settings]\ngtk-enable-animations={animations:d}\ngtk-cursor-blink=0\n"
                        f"gtk-recent-files-max-age=-1\ngtk-double-click-time={DOUBLE_CLICK_MS}\n")
    return {**cli.env, **desktop.env, "GDK_BACKEND": "x11", "GSK_RENDERER": "cairo",
            "GTK_A11Y": "atspi", "ADW_DISABLE_PORTAL": "1",
            **({"GDK_DEBUG": "gl-disable"} if OLDEST_GTK else {"GDK_DISABLE": "gl,vulkan"})}


@pytest.fixture
def launch(desktop, app_env, build_dir, tmp_path, request):
    """A function that starts tidemark with those arguments, and with other keywords as variables.

    One runs at a time. It must quit with status 0, and any warning ends it. After a failure, its last
    screen is screen.png in the test's folder.
    """
    def finish(app):
        if request.session.testsfailed > failed_before:
            app.screenshot(tmp_path / "screen.png")
        app.quit()

    def launch(*args, program=build_dir / "src" / "app" / "tidemark", stdin=subprocess.DEVNULL, **env):
        if not OLDEST_GTK:
            env["LD_PRELOAD"] = build_dir / "tests" / "libexact-extents.so"
        app = App(desktop, [program, *args], {**app_env, **env}, tmp_path / "tidemark.log", stdin)
        stack.callback(finish, app)
        return app

    failed_before = request.session.testsfailed
    with contextlib.ExitStack() as stack:
        yield launch


@pytest.fixture(scope="session")
def german_numbers(tmp_path_factory):
    """The variables of a user with English texts and German numbers."""
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
    return {"LOCPATH": str(folder), "LC_ALL": "", "LANG": "C.UTF-8", "LC_NUMERIC": "de_DE.UTF-8"}
