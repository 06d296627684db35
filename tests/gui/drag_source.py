"""Usage: drag_source.py FILE. A small window from which that file can be dragged."""

import sys

import gi

gi.require_versions({"Gdk": "4.0", "Gtk": "4.0"})
from gi.repository import Gdk, Gio, GLib, Gtk  # noqa: E402

uris = GLib.Bytes(f"{Gio.File.new_for_path(sys.argv[1]).get_uri()}\r\n".encode())
source = Gtk.DragSource(actions=Gdk.DragAction.COPY,
                        content=Gdk.ContentProvider.new_for_bytes("text/uri-list", uris))
window = Gtk.Window(title="Drag source", decorated=False, default_width=200, default_height=200)
window.add_controller(source)
window.present()
GLib.MainLoop().run()
