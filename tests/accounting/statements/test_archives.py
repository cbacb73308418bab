import io
import zipfile

import pytest

from accounting.statements import archives
from accounting.statements.model import Ambiguous, Answers, StatementError
from accounting.statements.reader import read_statement

HEADER = "Date,Description,Amount\n"
COFFEE = "2026-03-13,Cafe,-3.00\n"


def packed(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def facts(statement):
    [account] = statement.accounts
    return [(row.date, row.amount) for row in account.rows]


def test_files_that_overlap_give_each_row_once_and_a_stray_one_is_named():
    ofx = "<OFX><STMTRS><ACCTID>7<STMTTRN><DTPOSTED>20260313<TRNAMT>-3<NAME>CAFE</STMTTRN></OFX>"
    files = {
        "march/a.csv": HEADER + COFFEE * 2,
        "march/b.csv": HEADER + COFFEE * 2 + "2026-03-14,Books,-9.00",
        "march/a.ofx": ofx,
        "__MACOSX/march/._a.csv": b"\0\5",
        "readme.txt": "Thank you for banking with us",
        "inner.zip": packed({"c.csv": HEADER + COFFEE}),
    }

    statement = read_statement(packed(files), "a.zip")

    assert facts(statement) == [("2026-03-13", "-3.00")] * 2 + [("2026-03-14", "-9.00")]
    assert [problem.split('"')[1] for problem in statement.problems] == ["inner.zip", "readme.txt"]


def test_one_file_settles_the_date_order_of_the_others():
    files = {"1.csv": HEADER + "02/03/2026,Cafe,-3.00", "2.csv": HEADER + "13/03/2026,Cafe,-4.00"}

    for answers in (None, Answers(date_order="mdy")):
        statement = read_statement(packed(files), "a.zip", answers)
        assert facts(statement) == [("2026-03-02", "-3.00"), ("2026-03-13", "-4.00")]
    with pytest.raises(Ambiguous, match=r'In "1\.csv"'):
        read_statement(packed({"1.csv": files["1.csv"]}), "a.zip")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: packed({}), "holds no statement"),
        (lambda: packed({"a.csv": HEADER + COFFEE})[:-30], "damaged"),
        (
            lambda: packed({"a.csv": HEADER}, zipfile.ZIP_STORED).replace(b"Date", b"Data"),
            "damaged",
        ),
        (lambda: packed({"a.csv": HEADER}, zipfile.ZIP_BZIP2), "unusual way"),
        (lambda: packed({f"{n}.csv": "" for n in range(1001)}), "1,000 files"),
        (lambda: packed({"a.csv": " " * (2**20 + 1)}), "past the limit of 1 MiB"),
    ],
)
def test_a_zip_that_cannot_be_read_says_why(make, cause, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 2**20)

    with pytest.raises(StatementError, match=cause):
        read_statement(make(), "a.zip")
