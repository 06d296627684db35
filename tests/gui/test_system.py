"""The system information in the inspector."""

import shutil

from desktop import eventually
from graph import Graph


def test_the_machine_and_its_experiments(launch, script, trace):
    script.system({"cpus": [{"name": "Quick CPU"}], "os": {"name": "Some OS"},
                   "driver": {"softwareVersion": "1.2"},
                   "processes": [{"processId": 1234, "path": "/bin/game"}]})
    script.overrides({"IsDriverExperiments": True, "Components": [{"Structures": {"Group": [
        {"SettingName": "Go faster", "Description": "Skips <all> checks", "Current": True,
         "UserOverride": True}]}}]}).present()
    app = launch(trace())
    app.find_text("1 driver experiment was on")
    app.click("Details")
    for name, value in (("Program", "/bin/game"), ("CPU", "Quick CPU"), ("Operating system", "Some OS"),
                        ("Version", "1.2"), ("Local heap", "256.00 MiB"), ("Resizable BAR (SAM)", "No")):
        assert app.find(name, "label").parent.labels() == [name, value]
    app.scroll_to_end("Inspector")
    app.table("Driver Experiments").click("Go faster", count=2)
    app.find_text("Skips <all> checks")
    app.key("ctrl+i", "ctrl+i")
    assert not app.state("inspector")


def test_a_real_crash_dump(launch, cli, shared, tmp_path):
    path = shutil.copyfile(shared / "traces" / "real" / "dx12-crash-2024.rgd", tmp_path / "crash.rgd")
    info = cli.json("info", path)
    app = launch(path)
    Graph(app)
    app.find(cli.rows("title", "findings", path, "--kind", "crash")[0])
    app.key("ctrl+i")
    eventually(lambda: app.state("system-info"), True)
    app.find(info["gpu"])
    for experiment in info["driver_experiments"]:
        app.table("Driver Experiments").cell(experiment["name"])
