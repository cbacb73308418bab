import base64
import json
import traceback
from dataclasses import asdict
from datetime import UTC, datetime

import pytest

from accounting.banks import simplefin
from accounting.banks.model import DAY, TryLater, UserMustAct
from tests.accounting.banks.servers import SimpleFinServer

NOW = int(datetime(2026, 6, 30, 12, tzinfo=UTC).timestamp())


def posted(days_ago, **more):
    row = {"id": f"t{days_ago}", "posted": NOW - days_ago * DAY, "amount": "-4.5"}
    return row | {"description": "CAFE"} | more


@pytest.fixture
def bank(tmp_path, monkeypatch):
    with SimpleFinServer(tmp_path) as server:
        monkeypatch.setenv("SSL_CERT_FILE", server.ca_file)
        server.clock = lambda: NOW
        server.accounts = [
            {
                "bank": "First",
                "id": "1",
                "name": "Checking",
                "transactions": [posted(80), posted(1)],
            }
        ]
        yield server


def fetch(bank, state=None, now=NOW):
    bank.clock = lambda: now
    bank.requests.clear()
    state = json.loads(json.dumps(state or {}))
    return simplefin.fetch(bank.access_url, state, now)


def days(result):
    return [row.date for account in result.accounts for row in account.rows]


def test_setup_token_works_once(bank):
    pasted = f" {bank.setup_token[:20]}\n{bank.setup_token[20:]} "

    assert simplefin.claim(pasted, NOW) == bank.access_url
    with pytest.raises(UserMustAct, match="may have leaked"):
        simplefin.claim(bank.setup_token, NOW)


def test_token_that_is_not_an_https_address_is_refused_unsent(bank):
    plain = base64.b64encode(bank.url.replace("https", "http").encode()).decode()

    for token in (plain, "no token", "é"):
        with pytest.raises(UserMustAct, match="not a SimpleFIN setup token"):
            simplefin.claim(token, NOW)


def test_untrusted_certificate_stops_the_request_and_leaks_nothing(bank, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")

    (error,) = simplefin.fetch(bank.access_url, {}, NOW).errors

    assert "certificate" in error.message
    assert bank.requests == []
    assert bank.password not in "".join(traceback.format_exception(error))


@pytest.mark.parametrize("version", [1, 2])
def test_history_comes_in_windows_that_draw_no_warning(bank, version):
    bank.version = version
    bank.accounts[0]["transactions"].append(posted(0, posted=0, pending=True, transacted_at=NOW))

    result = fetch(bank)

    (account,) = result.accounts
    assert (account.key, account.name) == ("First/1", "First Checking")
    assert sorted((row.date, row.amount, row.currency, row.pending) for row in account.rows) == [
        ("2026-04-11", "-4.50", "USD", False),
        ("2026-06-29", "-4.50", "USD", False),
        ("2026-06-30", "-4.50", "USD", True),
    ]
    assert (result.errors, result.notices) == ([], [])


def test_next_fetch_is_one_request_that_overlaps_the_last(bank):
    result = fetch(bank, fetch(bank).state, NOW + DAY)

    assert len(bank.requests) == 1
    assert result.accounts[0].window == ["2026-06-25", "2026-07-01"]


def test_daily_budget_is_kept(bank):
    state = fetch(bank).state
    for minute in range(25):
        result = fetch(bank, state, NOW + 60 * minute)
        state = result.state

    assert [error.retry_at for error in result.errors] == [NOW + DAY]
    assert fetch(bank, state, NOW + DAY).errors == []


@pytest.mark.parametrize(("status", "action"), [(403, "new_token"), (402, "pay")])
def test_refusal_tells_the_user_what_to_do(bank, status, action):
    bank.fail_next = [(status, "")]

    assert [error.action for error in fetch(bank).errors] == [action]


@pytest.mark.parametrize(
    "failure", ["drop", (503, "", ("Retry-After", "900")), (200, "<html>"), (302, "")]
)
def test_failure_part_way_keeps_the_rows_and_the_gap_is_fetched_later(bank, failure):
    bank.fail_next = [None, failure]

    first = fetch(bank)

    assert days(first) == ["2026-04-11"]
    assert [(type(error), error.retry_at) for error in first.errors] == [(TryLater, NOW + 900)]
    assert fetch(bank, first.state, NOW + 899).errors and bank.requests == []
    assert days(fetch(bank, first.state, NOW + 900)) == ["2026-06-29"]


@pytest.mark.parametrize("version", [1, 2])
def test_days_that_a_failing_bank_missed_are_fetched_when_it_is_back(bank, version):
    bank.version = version
    state = fetch(bank).state
    bank.errors = [{"code": "con.auth", "msg": f"Log in {bank.password}", "conn_id": "First"}]
    bank.accounts[0]["balance-date"] = NOW

    failing = fetch(bank, state, NOW + 20 * DAY)
    bank.errors = []
    bank.accounts[0]["transactions"].append(posted(-2))

    told = json.dumps(asdict(failing))
    assert "Log in ***" in told and bank.password not in told
    assert "2026-07-02" in days(fetch(bank, failing.state, NOW + 21 * DAY))


def test_accounts_keep_their_keys_and_a_new_one_gets_its_history(bank):
    state = fetch(bank).state
    bank.accounts.append({"bank": "Other", "id": "1", "name": "Card", "transactions": [posted(60)]})
    bank.accounts[0]["id"] = "renewed"

    result = fetch(bank, fetch(bank, state).state)

    assert [account.key for account in result.accounts] == ["First/1", "Other/1"]
    assert "2026-05-01" in days(result)


def test_bad_transaction_is_reported(bank):
    bank.accounts[0]["transactions"].append(posted(2, amount="NaN", description="ODD"))

    result = fetch(bank)

    assert len(days(result)) == 2
    assert ["ODD" in notice for notice in result.notices] == [True]
