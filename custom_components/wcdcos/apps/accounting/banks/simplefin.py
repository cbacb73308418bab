"""SimpleFIN, protocol versions 1 and 2."""

import base64
import copy
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TypedDict
from urllib.parse import unquote, urlsplit

from ..dates import YEARS
from ..money import format_amount
from ..rows import Row, tidy
from .https import Json, Reply, Service, decimal_of, objects, quoted
from .model import DAY, OVERLAP_DAYS, BankError, Fetched, FetchedAccount, TryLater, UserMustAct

SOURCE = "simplefin"
# The Bridge warns past 24 requests a day and past 45 days in one. Some requests are kept in hand
# for those whose count a crash loses.
REQUESTS_PER_DAY = 20
WINDOW_DAYS = 45
HISTORY_DAYS = 90


class KnownAccount(TypedDict):
    id: str
    bank: str
    name: str
    resume: int
    """Unix time from which its rows may still change."""


class State(TypedDict, total=False):
    """Empty for a new connection. It holds no credential."""

    requests: list[float]
    retry_at: float
    fetched_until: int
    accounts: dict[str, KnownAccount]


def claim(setup_token: str, now: float) -> str:
    """Trade a setup token for the access URL. That works once: store the result at once."""
    token = "".join(setup_token.split())
    try:
        url = base64.urlsafe_b64decode(token + "==").decode("ascii").strip()
    except ValueError:
        url = ""
    if not url.startswith("https://"):
        raise UserMustAct("That is not a SimpleFIN setup token. Copy all of it.", "new_token")
    reply = Service("SimpleFIN").request("POST", url, now)
    if reply.status == 403:
        raise UserMustAct(
            "SimpleFIN does not know this setup token, or it has been used. If you did not use it,"
            " it may have leaked: disable it at SimpleFIN. Then make a new one.",
            "new_token",
        )
    if reply.status != 200:
        raise _refusal(reply, now)
    access_url = reply.body.decode(errors="replace").strip()
    _Access.parse(access_url)
    return access_url


def fetch(access_url: str, state: State, now: float) -> Fetched[State]:
    """Everything since the last fetch. Failures are returned, with what was got before them."""
    result = Fetched(copy.deepcopy(state))
    start = until = _start(state, now)
    listings: dict[str, _Listing] = {}
    try:
        access = _Access.parse(access_url)
        while until <= now:
            end = until + WINDOW_DAYS * DAY
            data = _request(access, result.state, until, end, now)
            _read_reply(data, access, listings, result, now)
            until = end
    except BankError as error:
        result.errors.append(error)
        if isinstance(error, TryLater):
            result.state["retry_at"] = error.retry_at
    if until == start:
        return result
    reached = result.state["fetched_until"] = int(min(until, now))
    for key, listing in listings.items():
        known = result.state["accounts"][key]
        # An account that is new to us, or was cut off, keeps its place until that gap is fetched.
        if listing.complete and start <= max(known["resume"], now - HISTORY_DAYS * DAY):
            known["resume"] = min(reached, *listing.open_since)
        window = [_day(start), _day(min(until - 1, now))] if listing.complete else None
        name = tidy(listing.bank, known["name"])
        result.accounts.append(FetchedAccount(key, name, None, [*listing.rows.values()], window))
    result.notices = list(dict.fromkeys(result.notices))
    result.errors = list({error.message: error for error in result.errors}.values())
    return result


@dataclass(frozen=True, slots=True, repr=False)
class _Access:
    url: str
    authorization: str
    secrets: tuple[str, ...]

    @classmethod
    def parse(cls, access_url: str) -> _Access:
        try:
            parts = urlsplit(access_url.strip())
        except ValueError:
            parts = urlsplit("")
        if parts.scheme != "https" or not parts.username or not parts.password:
            raise UserMustAct("The SimpleFIN access is not valid. Make a new token.", "new_token")
        user, password = unquote(parts.username), unquote(parts.password)
        basic = base64.b64encode(f"{user}:{password}".encode()).decode()
        url = f"https://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}/accounts"
        return cls(url, f"Basic {basic}", (basic, parts.password, password, user))


@dataclass
class _Listing:
    """One account's rows over all the windows of a fetch."""

    bank: str
    rows: dict[tuple[Row, int], Row] = field(default_factory=dict)
    open_since: list[int] = field(default_factory=list)
    complete: bool = True


def _start(state: State, now: float) -> int:
    history = int(now) - HISTORY_DAYS * DAY
    resumes = [account["resume"] for account in state.get("accounts", {}).values()]
    earliest = max(min(resumes, default=history), history)
    start = min(earliest, state.get("fetched_until", history)) - OVERLAP_DAYS * DAY
    return start - start % DAY


def _request(access: _Access, state: State, start: int, end: int, now: float) -> Json:
    if (retry_at := state.get("retry_at", 0)) > now:
        raise TryLater("SimpleFIN is not asked again yet, after a failure or a limit.", retry_at)
    sent = state["requests"] = [at for at in state.get("requests", []) if at > now - DAY]
    if len(sent) >= REQUESTS_PER_DAY:
        raise TryLater("The day's requests to SimpleFIN are used up.", min(sent) + DAY)
    sent.append(now)
    service = Service("SimpleFIN")
    query = {"start-date": start, "pending": 1, "version": 2}
    reply = service.request(
        "GET",
        access.url,
        now,
        headers={"Authorization": access.authorization},
        # The last window is left open, as a hold can be dated ahead.
        query=query | {"end-date": end} if end <= now else query,
    )
    if reply.status != 200:
        raise _refusal(reply, now)
    data = reply.json()
    if not isinstance(data.get("accounts"), list):
        raise service.trouble("sent a reply that is no list of accounts", now)
    if any(error.get("code") == "gen.auth" for error in objects(data, "errlist")):
        raise _refusal(Reply(403, b"", ""), now)
    return data


def _refusal(reply: Reply, now: float) -> BankError:
    if reply.status in (401, 403):
        return UserMustAct("SimpleFIN no longer grants access. Make a new token.", "new_token")
    if reply.status == 402:
        return UserMustAct("SimpleFIN asks for payment. Renew your subscription there.", "pay")
    return TryLater(f"SimpleFIN answered with status {reply.status}.", reply.retry_at(now))


def _read_reply(
    data: Json, access: _Access, listings: dict[str, _Listing], result: Fetched[State], now: float
) -> None:
    errors = objects(data, "errlist")
    for error in errors:
        message = f"SimpleFIN says: {quoted(error.get('msg', error.get('code')), access.secrets)}"
        if error.get("code") == "con.auth":
            result.errors.append(UserMustAct(f"{message} Log in to the bank there.", "bank_login"))
        else:
            result.notices.append(message)
    if not errors:
        said = data.get("errors") or []
        result.notices += [f"SimpleFIN says: {quoted(text, access.secrets)}" for text in said]
    connections = {found.get("conn_id"): found for found in objects(data, "connections")}
    accounts = objects(data, "accounts")
    for account in accounts:
        bank = account.get("org") or connections.get(account.get("conn_id"), {})
        bank_name = tidy(str(bank.get("name") or bank.get("domain") or ""))
        key = _account_key(account, bank_name, accounts, result.state, now)
        listing = listings.setdefault(key, _Listing(bank_name))
        listing.complete &= not any(_concerns(error, account) for error in errors)
        # Version 1 does not say which bank is failing, but its balance stops being renewed.
        listing.open_since.append(int(account.get("balance-date") or now))
        _read_transactions(account, listing, result, now)


def _concerns(error: Json, account: Json) -> bool:
    named = [
        (error.get("conn_id"), account.get("conn_id")),
        (error.get("account_id"), account.get("id")),
    ]
    return any(said for said, _ in named) and all(said == own for said, own in named if said)


def _account_key(account: Json, bank: str, listed: list[Json], state: State, now: float) -> str:
    """An id is unique only in its bank, and is renewed when the user links the bank again."""
    known = state.setdefault("accounts", {})
    account_id, name = str(account.get("id")), tidy(str(account.get("name", "")))
    siblings = (o for o in listed if all(o.get(f) == account.get(f) for f in ("org", "conn_id")))
    listed_ids = {str(other.get("id")) for other in siblings}
    of_bank = {key: old for key, old in known.items() if old["bank"] == bank}
    keys = [key for key, old in of_bank.items() if old["id"] == account_id]
    keys += [k for k, old in of_bank.items() if old["name"] == name and old["id"] not in listed_ids]
    if sum(str(other.get("id")) == account_id for other in listed) == 1:  # The bank was renamed.
        keys += [k for k, old in known.items() if (old["id"], old["name"]) == (account_id, name)]
    key = next(iter(keys), f"{bank}/{account_id}")
    resume = known[key]["resume"] if key in known else int(now) - HISTORY_DAYS * DAY
    known[key] = {"id": account_id, "bank": bank, "name": name, "resume": resume}
    return key


def _read_transactions(
    account: Json, listing: _Listing, result: Fetched[State], now: float
) -> None:
    repeats: dict[Row, int] = {}
    for found in objects(account, "transactions"):
        try:
            when = int(found.get("posted") or found.get("transacted_at") or now)
            row = Row(
                date=_day(when),
                amount=format_amount(decimal_of(found["amount"])),
                currency=account.get("currency") or None,
                description=tidy(found.get("description") or found.get("payee")),
                counterparty=tidy(found.get("payee")),
                memo=tidy(found.get("memo")),
                bank_id=str(found.get("id") or ""),
                pending=bool(found.get("pending")) or not found.get("posted"),
            )
        except KeyError, TypeError, ValueError, ArithmeticError, OSError:
            name = quoted(found.get("description"), ())
            result.notices.append(f'A SimpleFIN transaction has no valid date or amount: "{name}".')
            continue
        # Holds come again with every window. Equal rows within one reply are all kept.
        repeats[row] = repeats.get(row, 0) + 1
        listing.rows[row, repeats[row]] = row
        if row.pending:
            listing.open_since.append(when)


def _day(timestamp: float) -> str:
    day = datetime.fromtimestamp(timestamp, UTC).date()
    if day.year not in YEARS:
        raise ValueError("not a date")
    return day.isoformat()
