"""Steps with `on` run in place, under the rules that a node has."""

import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from wcdcos import Invalid
from wcdcos.testing.integration import kernel_module
from wcdcos_tools.cli import main
from wcdcos_tools.paths import EXAMPLES

LAB = Path(__file__).parents[1] / "e2e" / "nodes" / "lab"
Pairing = kernel_module().Pairing
PAIRING = Pairing("tls://[::1]:8786", "2026.11.0", "authority", "certificate", "key")


async def test_values_files_errors_and_pipelines(system):
    await system.install(LAB)
    assert await system.run("lab.typed") == "2026-02-01"
    assert await system.run("lab.files", size=2_000_000) == [True, 0]
    assert await system.run("lab.stubborn") == "too dark"
    assert await system.run("lab.double", n=4) == 8


async def test_what_no_node_could_run_is_refused(system):
    await system.install(LAB)
    causes = [
        '<lambda>" is not',
        '"getcwd" is not',
        "missing a required argument: 'seconds'",
        "a value of type set",
        '"on" is reserved',
        "add other under permissions.nodes",
    ]
    for cause, message in zip(causes, await system.run("lab.misused"), strict=True):
        assert cause in message


async def test_the_example_keeps_a_scans_text_until_it_is_deleted(system, monkeypatch):
    await system.install(EXAMPLES / "apps" / "scans")
    ocr = sys.modules["wcdcos_app_scans.ocr"]
    monkeypatch.setitem(sys.modules, "tesserocr", FakeTesseract())
    monkeypatch.setattr(ocr, "pictures", lambda scan: [SimpleNamespace(convert=lambda _: scan)])

    await system.write_file("scans", "inbox/50% off #1.PNG", "Boiler warranty")
    await system.write_file("scans", "inbox/notes.txt", "Boiler")
    assert await system.run("scans.search", words="boiler") == ["inbox/50% off #1.PNG"]
    await system.call("files.delete", scope="app:scans", path="inbox/50% off #1.PNG")
    assert await system.run("scans.search", words="boiler") == []


class FakeTesseract:
    """It reads a picture's bytes as its text."""

    __file__ = __file__

    def PyTessBaseAPI(self, **options):
        return self

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def SetImage(self, picture):
        self.GetUTF8Text = picture.decode


@pytest.mark.parametrize("form", ["{}", " {}\r\n", '"{}"', "Pairing code: {}\nPaste it"])
def test_a_pairing_code_is_read_as_people_paste_it(form):
    assert Pairing.read(form.format(PAIRING.code)) == PAIRING


def test_a_damaged_pairing_code_is_refused():
    code = PAIRING.code
    for damaged in ("", "hello", code[:-6], code[:30] + code[31:], code[:30] + "AAAA" + code[34:]):
        with pytest.raises(Invalid, match="pairing code"):
            Pairing.read(damaged)


def test_no_code_leads_to_a_connection_without_tls():
    with pytest.raises(Invalid, match="tls://"):
        Pairing.read(Pairing("tcp://desktop:8786", "2026.11.0", "", "", "").code)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "--tags gpu"),
        (["--tags", "a/b"], "is no tag"),
        (["--tags=a", "--join=x"], "no pairing"),
    ],
)
def test_the_command_names_a_mistake(arguments, cause, capsys):
    assert main(["node", *arguments]) == 1
    assert cause in capsys.readouterr().err
