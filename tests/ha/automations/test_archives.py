import io
import tarfile
import zipfile

import pytest

from custom_components.wcdcos.bridge.installs import archives
from custom_components.wcdcos.user.wcdcos.errors import Error
from tests.installs.servers import zipped

APP = {"app.yaml": b"a", "lib/main.py": b"b"}


def tarred(files, links=(), compression="gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for path, content in files.items():
            member = tarfile.TarInfo(path)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
        for path, kind, target in links:
            member = tarfile.TarInfo(path)
            member.type, member.linkname = kind, target
            archive.addfile(member)
    return buffer.getvalue()


def under(prefix):
    return {prefix + path: content for path, content in APP.items()}


@pytest.mark.parametrize(
    "archive",
    [
        lambda: zipped(APP),
        lambda: zipped(under("g/") | {"__MACOSX/g/._app.yaml": "", "g/.DS_Store": "", "g/e/": ""}),
        lambda: zipped({path.replace("/", "\\"): it for path, it in under("Gärten/").items()}),
        lambda: zipped(under("repo-main/garden/") | {"repo-main/tests/a/app.yaml": ""}),
        lambda: tarred(under("./"), compression=""),
        lambda: tarred(under("g/"), [("docs", tarfile.SYMTYPE, "g/lib")], "xz"),
    ],
)
def test_archives_as_people_make_them(archive):
    assert archives.app_in(io.BytesIO(archive())) == APP


def test_a_link_within_the_app_becomes_a_copy_and_a_folder_chooses():
    archive = tarred(under("a/") | under("b/"), [("b/main.py", tarfile.SYMTYPE, "lib/main.py")])
    assert archives.app_in(io.BytesIO(archive), "b") == APP | {"main.py": b"b"}


def zip_with_link():
    link = zipfile.ZipInfo("key")
    link.external_attr = 0o120777 << 16
    return zipped(APP | {link: "../../secrets.yaml"})


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (lambda: zipped(APP | {"../evil.py": ""}), "leads out"),
        (lambda: zipped(APP | {"lib\\..\\..\\evil.py": ""}), "leads out"),
        (lambda: tarred(APP | {"/evil.py": b""}), "leads out"),
        (lambda: tarred(under("g/"), [("g/key", tarfile.SYMTYPE, "/secrets.yaml")]), "leads out"),
        (lambda: tarred(APP, [("key", tarfile.LNKTYPE, "../secrets.yaml")]), "leads out"),
        (zip_with_link, "leads out"),
        (lambda: zipped(APP | {"big": bytes(2**20 + 1)}), "size limit"),
        (lambda: tarred(APP | {".hidden": bytes(2**20 + 1)}), "size limit"),
        (lambda: zipped(APP)[:-30], "damaged"),
        (lambda: zipped(APP | {"lib": ""}), "both a file and a folder"),
        (lambda: b"<html>", "no zip or tar"),
        (lambda: zipped({"app.yml": ""}), 'It has "app.yml"'),
        (lambda: zipped(under("a/") | under("b/")), "several apps: a, b"),
    ],
)
def test_a_bad_one_is_refused_with_its_cause(archive, cause, monkeypatch):
    monkeypatch.setattr(archives, "MOST_APP_BYTES", 2**20)
    with pytest.raises(Error, match=cause):
        archives.app_in(io.BytesIO(archive()))
