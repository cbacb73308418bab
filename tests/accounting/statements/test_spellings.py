from datetime import date
from decimal import Decimal

import pytest

from accounting.dates import parse_date
from accounting.money import format_amount, parse_amount


@pytest.mark.parametrize(
    "text",
    ["-1.234,50 €", "($1,234.50)", "1 234,5-", "CHF -1'234.50", "1,234.50 DR", "−１２３４.５"],
)
def test_spellings_of_one_amount(text):
    assert format_amount(parse_amount(text)) == "-1234.50"


@pytest.mark.parametrize("text", ["", "NaN", "about 5", "01.02.2026", "1,2,3", "12:30", "1.234"])
def test_what_is_not_surely_an_amount_is_none(text):
    assert parse_amount(text) is None


def test_decimal_mark_settles_a_doubtful_amount():
    assert (parse_amount("1.234", "."), parse_amount("1.234", ",")) == (Decimal("1.234"), 1234)


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-14T23:59:00-08:00",
        "20260314",
        "14.3.26",
        "3/14/2026 11:59 PM",
        "14-03-2026 / 10:00",
        "Saturday, March 14th, 2026",
        "14. März 2026",
        "14 de marzo de 2026",
        "14 mrt 2026",
        "14MAR26",
        "2026. 03. 14.",
    ],
)
def test_spellings_of_one_day(text):
    assert parse_date(text) == date(2026, 3, 14)


@pytest.mark.parametrize("text", ["", "12.50", "31.02.2026", "01/02/2026", "14 things 2026"])
def test_what_is_not_surely_a_day_is_none(text):
    assert parse_date(text) is None
