"""A private X server and session bus, with its accessibility bus."""

import contextlib
import json
import os
import signal
import subprocess
import time

import dbus

from programs import ROOT

# Generous, since only a failing test waits this long.
TIMEOUT = int(os.environ.get("TIDEMARK_PATIENCE", 30))
POLL_INTERVAL = 0.02
SCREEN = "1290x810x24"


def _find_gtk_version():
    found = ROOT / os.environ.get("TIDEMARK_BUILD", "build") / "meson-info" / "intro-dependencies.json"
    dependencies = json.loads(found.read_text()) if found.exists() else []
    return next((each["version"] for each in dependencies if each["name"] == "gtk4"), "")


# Whether the build under test uses GTK 4.8. Later ones need tools/exact-extents.c.
OLDEST_GTK = _find_gtk_version().startswith("4.8.")


class NotYet(Exception):
    """What was asked for is not there, or went away while it was being read."""


def wait_for(read, accept=bool, interval=POLL_INTERVAL):
    """Calls read() until accept() takes its result, and returns that."""
    deadline = time.monotonic() + TIMEOUT
    while True:
        try:
            last = read()
            if accept(last):
                return last
        except NotYet as error:
            last = error
        assert time.monotonic() < deadline, f"Timed out. Last seen: {last!r}"
        time.sleep(interval)


def eventually(read, expected):
    """Asserts that read() comes to equal `expected`."""
    wait_for(read, lambda value: value == expected)


def _unwrap(value):
    for plain in (list, tuple):
        if isinstance(value, plain):
            return plain(map(_unwrap, value))
    for wrapper, plain in ((str, str), (dbus.Boolean, bool), (int, int)):
        if isinstance(value, wrapper):
            return plain(value)
    return value


class Bus:
    """On libdbus, since a test makes thousands of calls and GDBus hands each to another thread."""

    def __init__(self, address):
        self._connection = dbus.bus.BusConnection(address)
        self._connection.set_exit_on_disconnect(False)

    def call(self, name, path, method, signature="", *args):
        """The first value that `method`, named with its interface, returns."""
        try:
            reply = self._connection.call_blocking(name, path, *method.rsplit(".", 1), signature, args,
                                                   TIMEOUT)
        except dbus.DBusException as error:
            raise NotYet(str(error)) from None
        return _unwrap(reply[0] if type(reply) is tuple else reply)

    def ask_daemon(self, method, *names):
        return self.call("org.freedesktop.DBus", "/", f"org.freedesktop.DBus.{method}", "s" * len(names),
                         *names)


class Desktop(contextlib.ExitStack):
    """`env` is what a program needs to appear on it."""

    def __init__(self, folder):
        super().__init__()
        self._folder = folder
        self.env = {"XDG_RUNTIME_DIR": str(folder), "GSETTINGS_BACKEND": "memory", "GIO_USE_VFS": "local"}

    def start(self):
        self.env["DISPLAY"] = ":" + self._serve(
            "Xvfb", "-displayfd", "1", "-screen", "0", SCREEN, "-nolisten", "tcp", "-noreset", "-r")
        self.env["DBUS_SESSION_BUS_ADDRESS"] = self._serve(
            "dbus-daemon", "--session", "--nofork", "--print-address")
        self.session_bus = Bus(self.env["DBUS_SESSION_BUS_ADDRESS"])
        self.env["AT_SPI_BUS_ADDRESS"] = self.session_bus.call(
            "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress")
        self.accessibility_bus = Bus(self.env["AT_SPI_BUS_ADDRESS"])

    def _serve(self, *command):
        """Starts a server, and returns the line that it prints when it is ready."""
        log = self._folder / f"{command[0]}.log"
        env = {"PATH": os.environ["PATH"], "HOME": str(self._folder), **self.env}
        with log.open("w") as errors:
            server = self.enter_context(subprocess.Popen(
                command, env=env, stdout=subprocess.PIPE, stderr=errors, text=True, start_new_session=True))
        self.callback(os.killpg, server.pid, signal.SIGTERM)
        line = server.stdout.readline().strip()
        assert line, f"{command[0]} did not start:\n{log.read_text()}"
        return line

    def run(self, *command):
        """The output of an X client such as xdotool. It is empty when there is nothing to report."""
        return subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, text=True,
                              env={**os.environ, **self.env, "LC_ALL": "C.UTF-8"}, timeout=TIMEOUT).stdout
