"""The German translation, in the window and on the command line."""

import pytest

from desktop import eventually
from views import write_game


@pytest.fixture
def german(german_numbers):
    """The variables of a user with German texts and numbers."""
    return {**german_numbers, "LANG": "de_DE.UTF-8"}


@pytest.fixture
def game(script, trace):
    write_game(script)
    return trace()


def test_the_window_speaks_german(launch, game, german):
    app = launch(game, **german)
    eventually(lambda: app.describe("Zeitleistendiagramm").split(" bis ")[0],
               "Speicher nach Heap von 0,000000 s")
    app.find("3 Zeilen")
    app.key("alt+2")
    app.activate("pane", "resources")
    eventually(lambda: {"Anzahl", "Name"} - set(app.table("Ressourcen").headers()), set())
    app.key("ctrl+f")
    app.type("Renderziel")
    eventually(lambda: sorted(app.table("Ressourcen").column("Name")),
               ["Renderziel", "bloom", "blur", "shadow map"])


def test_the_command_line_speaks_german(cli, game, german):
    assert "Befehle:" in cli("--help", env=german).stdout
    assert "Ungebunden" in cli("state", game, "--at", "peak", env=german).stdout
    assert "»Spitze« ist kein Zeitpunkt" in cli("state", game, "--at", "Spitze", status=2, env=german).stderr


def test_a_count_chooses_singular_or_plural(cli, game, german):
    done = cli("compare", game, "--base", 1, "--diff", 2, "--time-unit", "ticks", env=german)
    assert "von 1 Tick (Basis) zu 2 Ticks (Ziel)" in done.stdout


@pytest.mark.parametrize("command", ["info", "state", "resources", "segment", "events", "growth"])
def test_json_and_csv_are_not_translated(cli, game, german, german_numbers, command):
    assert cli(command, game, env=german).stdout != cli(command, game, env=german_numbers).stdout
    for form in "--json", "--csv":
        assert cli(command, game, form, env=german).stdout == cli(command, game, form).stdout
