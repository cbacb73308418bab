import json
from dataclasses import asdict, replace
from datetime import UTC, datetime

import pytest

from accounting.banks.enable_banking import EnableBanking
from accounting.banks.model import DAY, UserMustAct
from tests.accounting.banks.servers import EnableBankingServer

NOW = int(datetime(2026, 6, 30, 12, tzinfo=UTC).timestamp())


def transaction(day=None, direction="DBIT", status="BOOK", **more):
    return {
        "transaction_amount": {"amount": "4.5", "currency": "EUR"},
        "credit_debit_indicator": direction,
        "status": status,
        **({"booking_date": day} if day else {}),
        **more,
    }


def account(name, *transactions, **more):
    facts = {"identification_hash": name, "currency": "EUR", "name": name}
    return facts | {"transactions": list(transactions)} | more


@pytest.fixture
def bank(tmp_path, monkeypatch):
    with EnableBankingServer(tmp_path) as server:
        monkeypatch.setenv("SSL_CERT_FILE", server.ca_file)
        server.clock = lambda: NOW
        server.accounts = [account("main", *[transaction("2026-06-29")] * 3)]
        yield server


@pytest.fixture
def client(bank):
    return EnableBanking(bank.application_id, bank.private_key, bank.url)


def start(bank, client):
    return client.start_consent(client.banks("fi", NOW)[0], bank.redirect_url, NOW)


def connect(bank, client, state=None):
    consent = start(bank, client)
    return client.finish_consent(bank.agree(consent.url), consent.nonce, state or {}, NOW)


def fetch(bank, client, state, now=NOW):
    bank.clock = lambda: now
    bank.requests.clear()
    return client.fetch(json.loads(json.dumps(state)), now)


def test_first_fetch_reads_all_history_page_by_page(bank, client):
    bank.accounts[0]["transactions"] = [
        transaction(
            "2024-01-02",
            creditor={"name": "Shop"},
            remittance_information=["Order", "7"],
            entry_reference="e1",
            exchange_rate={"instructed_amount": {"amount": "5", "currency": "USD"}},
        ),
        transaction("2026-06-01", "CRDT", debtor={"name": "Acme"}),
        transaction("2026-06-02", status="CNCL"),
        transaction(status="PDNG"),
        transaction(remittance_information=["undated"]),
    ]

    result = fetch(bank, client, connect(bank, client))

    rows = result.accounts[0].rows
    assert [(r.date, r.amount, r.description, r.bank_id, r.pending) for r in rows] == [
        ("2024-01-02", "-4.50", "Shop Order 7", "e1", False),
        ("2026-06-01", "4.50", "Acme", "", False),
        ("2026-06-30", "-4.50", "", "", True),
    ]
    assert (rows[0].original_amount, rows[0].original_currency) == ("-5.00", "USD")
    assert ["undated" in notice for notice in result.notices] == [True]
    assert [query["strategy"] for _, query in bank.requests] == ["longest"] * 3


def test_fifth_fetch_of_a_day_is_not_sent(bank, client):
    state = connect(bank, client)
    for hour in range(4):
        result = fetch(bank, client, state, NOW + 3600 * hour)
        state = result.state
    assert result.accounts[0].window == ["2026-06-25", "2026-06-30"]

    result = fetch(bank, client, state, NOW + 3600 * 4)

    assert ([error.retry_at for error in result.errors], bank.requests) == ([NOW + DAY], [])


def test_refusal_costs_one_account_for_six_hours(bank, client):
    bank.accounts.append(account("savings"))
    state = connect(bank, client)
    bank.fail_next = [None, (429, {"error": "ASPSP_RATE_LIMIT_EXCEEDED"})]

    result = fetch(bank, client, state)

    assert [each.name for each in result.accounts] == ["savings"]
    assert [error.retry_at for error in result.errors] == [NOW + 6 * 3600]
    assert len(fetch(bank, client, result.state, NOW + 3600).accounts) == 1
    assert len(fetch(bank, client, result.state, NOW + 6 * 3600).accounts[0].rows) == 3


def test_pages_that_repeat_are_given_up(bank, client):
    state = connect(bank, client)
    bank.fail_next = [(200, {"transactions": [], "continuation_key": "k"})] * 2

    assert "do not end" in fetch(bank, client, state).errors[0].message


def test_refused_period_is_shortened_and_the_gap_named(bank, client):
    state = fetch(bank, client, connect(bank, client)).state
    bank.history_days = 30

    result = fetch(bank, client, state, NOW + 60 * DAY)

    assert result.errors == []
    assert "from 2026-06-30 to 2026-07-30" in result.notices[0]


def test_ended_consent_asks_the_user(bank, client):
    state = connect(bank, client)
    bank.fail_next = [(401, {"error": "REVOKED_SESSION"})]

    for now in (NOW, NOW + 91 * DAY):
        assert [error.action for error in fetch(bank, client, state, now).errors] == ["consent"]


def test_accounts_keep_their_keys_after_a_new_consent(bank, client):
    bank.accounts.append(account("main", currency="SEK"))
    before = fetch(bank, client, connect(bank, client))
    bank.accounts[0] |= {"identification_hash": "new", "identification_hashes": ["new", "main"]}

    after = fetch(bank, client, connect(bank, client, before.state))

    assert len({each.key for each in before.accounts}) == 2
    assert [each.key for each in after.accounts] == [each.key for each in before.accounts]


def test_consent_that_is_refused_foreign_or_used_is_an_error(bank, client):
    consent = start(bank, client)
    agreed = bank.agree(consent.url)
    client.finish_consent(agreed, consent.nonce, {}, NOW)

    for address, cause in [
        (f"{bank.redirect_url}?state={consent.nonce}&error=access_denied", "access_denied"),
        (f"{bank.redirect_url}?state=other&code=1", "not from this request"),
        (agreed, "used or too old"),
    ]:
        with pytest.raises(UserMustAct, match=cause):
            client.finish_consent(address, consent.nonce, {}, NOW)


def test_key_pasted_into_one_line_works(bank, client):
    pasted = replace(client, private_key=bank.private_key.replace("\n", " "))

    assert pasted.banks("FI", NOW)[0].name == "Nordbank"


@pytest.mark.parametrize("wrong", [{"private_key": "secret words"}, {"application_id": "other"}])
def test_wrong_credentials_are_named_and_not_shown(client, wrong):
    client = replace(client, **wrong)

    with pytest.raises(UserMustAct) as raised:
        client.banks("FI", NOW)

    assert raised.value.action == "credentials"
    assert client.private_key not in f"{asdict(raised.value)} {client}"


@pytest.mark.parametrize("code", ["WRONG_REQUEST_PARAMETERS", "WRONG_CONTINUATION_KEY"])
def test_pages_before_a_refused_key_are_kept_and_the_rest_is_asked_for(bank, client, code):
    days = ["2026-04-01", "2026-05-20", "2026-06-29"]
    bank.accounts[0]["transactions"] = list(map(transaction, days))
    state = connect(bank, client)
    bank.fail_next = [None, (422, {"error": code})]

    result = fetch(bank, client, state)

    [kept] = result.accounts
    assert ([row.date for row in kept.rows], kept.window, result.errors) == (days[:2], None, [])
    assert "from 2026-04-01 to 2026-05-20" in result.notices[0]
    assert [row.date for row in fetch(bank, client, result.state).accounts[0].rows] == days[1:]


@pytest.mark.parametrize(
    "refusal",
    [
        (400, {"error": "ASPSP_ERROR"}),
        (400, {"error": "PERIOD_INVALID"}),
        (422, {"error": "WRONG_REQUEST_PARAMETERS", "detail": {"code": "PERIOD_INVALID"}}),
    ],
)
def test_a_shorter_period_is_tried_after_other_refusals_too(bank, client, refusal):
    state = connect(bank, client)
    bank.fail_next = [refusal]

    result = fetch(bank, client, state)

    assert (len(result.accounts[0].rows), result.errors) == (3, [])
    assert bank.requests[-1][1]["date_from"] == "2026-04-02"


def test_history_that_an_error_withheld_is_asked_for_three_times(bank, client):
    state, asked = connect(bank, client), []
    for day in range(4):
        bank.fail_next = [(400, {"error": "ASPSP_ERROR"})] * (day < 3)
        result = fetch(bank, client, state, NOW + day * DAY)
        state = result.state
        asked.append(("strategy" in bank.requests[0][1], len(result.notices)))

    assert asked == [(True, 1)] * 3 + [(False, 0)]


@pytest.mark.parametrize("status", [400, 403])
def test_a_bank_that_needs_the_user_says_so(bank, client, status):
    state = connect(bank, client)
    bank.fail_next = [(status, {"error": "ASPSP_PSU_ACTION_REQUIRED"})]

    result = fetch(bank, client, state)

    assert [error.action for error in result.errors] == ["bank_login"]
    assert fetch(bank, client, result.state).errors == []
