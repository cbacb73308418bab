import pytest

from wcdcos_tools.cli import main
from wcdcos_tools.harness.config_folder import write_files

FAULTS = {
    "syntax": ({"helper.py": "x = 1\ndef ("}, "syntax/helper.py:2: SyntaxError"),
    "imports": ({"main.py": "\nimport nothing"}, "imports/main.py:2: ModuleNotFoundError"),
    "exits": ({"main.py": "import os; os._exit(3)"}, "exits/main.py: Its worker ended"),
    "key": ({"app.yaml": "api: 1\nname: key\nexport: {}"}, "key/app.yaml:3: "),
    "export": (
        {"app.yaml": "api: 1\nname: export\nexports:\n  remnd: {}"},
        'export/app.yaml:4: There is no function "remnd". Did you mean "remind"?',
    ),
    "wheel": (
        {"app.yaml": "api: 1\nname: wheel\nrequirements:\n  - ./local.whl"},
        'wheel/app.yaml:4: "./local.whl" is not a requirement',
    ),
    "pipeline": (
        {"pipelines/p.yaml": "steps:\n  a:\n    sleep: 1\n    after: [b]"},
        "pipeline/pipelines/p.yaml:4: ",
    ),
    "agent": (
        {"agents/a.yaml": "instructions: Help.\ntools:\n  - run: nobody.there"},
        'agent/agents/a.yaml:3: No app exports "nobody.there"',
    ),
}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_each_fault_is_named_with_its_file_and_line(tmp_path, capsys):
    for name, (files, _) in {**FAULTS, "good": ({}, "")}.items():
        assert main(["new", name]) == 0
        write_files(tmp_path / name, files)
    capsys.readouterr()

    assert main(["check"]) == 1

    printed = capsys.readouterr().out
    assert [start for _, start in FAULTS.values() if start not in printed] == [], printed
    assert "good loads, and exports remind." in printed


def test_what_loads_and_would_do_nothing_is_pointed_out(tmp_path, capsys):
    main(["new", "deaf"])
    with (tmp_path / "deaf/app.yaml").open("a") as manifest:
        manifest.write("triggers: [{run: remind, trigger: state, entity_id: [light.hall]}]")
    write_files(tmp_path, {"idle/app.yaml": "api: 1\nname: idle", "idle/idle.py": ""})

    assert main(["check"]) == 0

    printed = capsys.readouterr().out
    assert 'A trigger of "remind" will not fire.' in printed
    assert "add light.hall under permissions.states" in printed
    assert printed.count("They belong in main.py") == 1


@pytest.mark.parametrize("name", ["app.yml", "app.yaml.txt"])
def test_a_misnamed_manifest_is_named(tmp_path, capsys, name):
    write_files(tmp_path, {name: "api: 1"})
    assert main(["check"]) == 1
    assert f'Rename "{name}".' in capsys.readouterr().err


def test_an_export_is_found_in_the_app_next_door(tmp_path, capsys):
    main(["new", "other"])
    caller = {
        "app.yaml": "api: 1\nname: caller\npermissions: {run: [other.remind]}",
        "pipelines/p.yaml": "steps: {a: {run: other.remind}}",
    }
    write_files(tmp_path / "caller", caller)
    assert main(["check", "caller"]) == 0
    assert capsys.readouterr().out.endswith("caller loads, and exports p.\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["new", "My-App"], "no name for an app"),
        (["new", "home"], "belongs to an app of wcdcOS"),
        (["new", "accounting"], "belongs to an app of wcdcOS"),
        (["new", "taken"], "exists already"),
        (["check", "missing"], "missing is no folder"),
        (["check"], "nor a folder in it has an app.yaml. To start an app"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(tmp_path, capsys, arguments, cause):
    write_files(tmp_path, {"taken/main.py": "mine"})
    assert main(arguments) == 1
    assert cause in capsys.readouterr().err
    assert [it.read_text() for it in tmp_path.rglob("*.*")] == ["mine"]
