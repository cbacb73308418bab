"""Enable Banking, with an application that the user has registered."""

import copy
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from typing import NotRequired, TypedDict
from urllib.parse import parse_qs, quote, urlsplit

import jwt

from ..rows import Row, tidy
from .enable_banking_rows import transaction_row
from .https import RETRY_SECONDS, Json, Reply, Service, objects, quoted
from .model import DAY, OVERLAP_DAYS, BankError, Fetched, FetchedAccount, TryLater, UserMustAct

SOURCE = "enable_banking"
BASE_URL = "https://api.enablebanking.com"
FETCHES_PER_DAY = 4
REFUSAL_SECONDS = 6 * 3600
_MAX_CONSENT_SECONDS = 180 * DAY
_SHORTER_PERIODS = (89, 30, 7)
_MAX_FAILURES = 3
_MAX_PAGES = 1000
_CONSENT_GONE = {"EXPIRED_SESSION", "REVOKED_SESSION", "CLOSED_SESSION", "SESSION_DOES_NOT_EXIST"}
_RENEW = "The consent for this bank has ended. Give it again."


class KnownAccount(TypedDict):
    uid: str | None
    """Valid for one consent. None if the current one leaves the account out."""
    name: str
    number: str | None
    resume: str | None
    """The day from which its rows may still change. None asks for all history."""
    fetches: list[float]
    retry_at: float
    failures: NotRequired[int]
    """How many fetches in a row got only a shorter period than was wanted, after an error."""


class State(TypedDict, total=False):
    """Made by `finish_consent`. It is of no use without the private key."""

    valid_until: float
    accounts: dict[str, KnownAccount]
    aliases: dict[str, str]
    """Each `identification_hash` seen, and the key of its account."""


@dataclass(frozen=True, slots=True)
class Bank:
    name: str
    country: str
    consent_seconds: int


@dataclass(frozen=True, slots=True)
class Consent:
    url: str
    """Where the user agrees."""
    nonce: str
    """Keep it for `finish_consent`."""


class _PeriodTooLong(TryLater):
    pass


class _BankFailed(TryLater):
    """Some banks answer so to a period that is too long."""


class _RequestRefused(UserMustAct):
    pass


@dataclass(frozen=True, slots=True)
class _Listing:
    start: date | None
    transactions: list[Json]
    whole: bool
    doubted: bool = False
    """A longer period failed for a reason that may pass."""


@dataclass(frozen=True, slots=True)
class EnableBanking:
    """Every method but `fetch` raises its `BankError`. `now` is Unix time."""

    application_id: str
    private_key: str = field(repr=False)
    base_url: str = BASE_URL

    def banks(self, country: str, now: float) -> list[Bank]:
        query = {"country": country.upper(), "psu_type": "personal", "service": "AIS"}
        return [
            Bank(
                bank["name"],
                bank["country"],
                int(bank.get("maximum_consent_validity") or 90 * DAY),
            )
            for bank in objects(self._call("GET", "/aspsps", now, query=query), "aspsps")
        ]

    def start_consent(self, bank: Bank, redirect_url: str, now: float) -> Consent:
        """`redirect_url` must be registered for the application."""
        nonce = secrets.token_urlsafe(24)
        # Short of the bank's maximum, in case our clock is ahead of theirs.
        until = int(now) + min(bank.consent_seconds, _MAX_CONSENT_SECONDS) - 600
        body = {
            "aspsp": {"name": bank.name, "country": bank.country},
            "access": {"valid_until": datetime.fromtimestamp(until, UTC).isoformat()},
            "state": nonce,
            "psu_type": "personal",
            "redirect_url": redirect_url,
        }
        return Consent(self._call("POST", "/auth", now, body=body)["url"], nonce)

    def finish_consent(self, redirected_to: str, nonce: str, state: State, now: float) -> State:
        """Take the address that the bank sent the user back to. Fetch straight afterwards.

        `state` is the connection's earlier one, or empty: its accounts keep their keys.
        """
        query = {
            name: values[0] for name, values in parse_qs(urlsplit(redirected_to).query).items()
        }
        if not secrets.compare_digest(query.get("state", "").encode(), nonce.encode()):
            raise UserMustAct("That address is not from this request for consent.", "consent")
        if "code" not in query:
            said = quoted(query.get("error_description") or query.get("error", "no reason"), ())
            raise UserMustAct(f"The bank gave no consent: {said}", "consent")
        session = self._call("POST", "/sessions", now, body={"code": query["code"]})
        granted = [account for account in objects(session, "accounts") if account.get("uid")]
        if not granted:
            raise UserMustAct(
                "The consent covers no account. Link your accounts to the application in Enable"
                " Banking's control panel, then give it again.",
                "check_setup",
            )
        accounts, aliases = copy.deepcopy(state.get("accounts", {})), dict(state.get("aliases", {}))
        for old in accounts.values():
            old["uid"] = None
        for account in granted:
            key = _account_key(account, accounts, aliases)
            number = (account.get("account_id") or {}).get("iban")
            name = tidy(account.get("details") or account.get("product") or account.get("name"))
            accounts[key] = KnownAccount(
                uid=account["uid"], name=name, number=number, resume=None, fetches=[], retry_at=0
            )
        valid_until = datetime.fromisoformat(session["access"]["valid_until"]).timestamp()
        return {"valid_until": valid_until, "accounts": accounts, "aliases": aliases}

    def fetch(self, state: State, now: float) -> Fetched[State]:
        """Each account since its last fetch. Failures are returned, and cost that account only."""
        result = Fetched(copy.deepcopy(state))
        if state.get("valid_until", 0) <= now:
            result.errors.append(UserMustAct(_RENEW, "consent"))
            return result
        for key, account in result.state["accounts"].items():
            try:
                if account["uid"]:
                    result.accounts.append(self._fetch_account(key, account, result.notices, now))
            except TryLater as error:
                account["retry_at"] = error.retry_at
                label = account["number"] or account["name"]
                result.errors.append(TryLater(f"{label}: {error}", error.retry_at))
            except UserMustAct as error:
                if all(error.message != other.message for other in result.errors):
                    result.errors.append(error)
        return result

    def _fetch_account(
        self, key: str, account: KnownAccount, notices: list[str], now: float
    ) -> FetchedAccount:
        if account["retry_at"] > now:
            raise TryLater("The bank is not asked again yet.", account["retry_at"])
        fetches = account["fetches"] = [at for at in account["fetches"] if at > now - DAY]
        if len(fetches) >= FETCHES_PER_DAY:
            raise TryLater("The bank's four fetches a day are used up.", min(fetches) + DAY)
        fetches.append(now)
        today = datetime.fromtimestamp(now, UTC).date()
        resume = account["resume"] and date.fromisoformat(account["resume"])
        wanted = resume - timedelta(OVERLAP_DAYS) if resume else None
        listing = self._longest_period(str(account["uid"]), wanted, today, now)
        rows: list[Row] = []
        for transaction in listing.transactions:
            try:
                rows += filter(None, [transaction_row(transaction, today)])
            except KeyError, TypeError, ValueError, AttributeError:
                name = quoted(transaction.get("remittance_information"), ())
                notices.append(f"A transaction has no valid date, amount or direction: {name}.")
        label, start = account["number"] or account["name"], listing.start
        holds = [row.date for row in rows if row.pending and row.date]
        if not listing.whole:
            days = sorted(row.date for row in rows if row.date)
            span = f", from {days[0]} to {days[-1]}" if days else ""
            notices.append(
                f"The bank refused its own next page of {label}. The transactions that had arrived"
                f" are kept{span}. If others are missing, import a statement file."
            )
            # If the pages began with the oldest rows, the next fetch goes on after them.
            booked = [row.date for row in rows if row.date and not row.pending]
            if booked and booked[0] < booked[-1] and booked == sorted(booked):
                account["resume"] = min([booked[-1], *holds])
            return FetchedAccount(key, account["name"], account["number"], rows, None)
        gap = start and (start > resume if resume else listing.doubted)
        failures = account.get("failures", 0) + 1 if gap and listing.doubted else 0
        missing = f"{label} from {resume} to {start}" if resume else f"{label} before {start}"
        if 0 < failures < _MAX_FAILURES:
            account["failures"] = failures
            notices.append(f"The bank failed to give {missing}. It will be asked again.")
        else:
            account["failures"] = 0
            account["resume"] = min([str(today), *holds])
            if gap:
                notices.append(
                    f"The bank no longer gives {missing}. Import a statement file for those days,"
                    " or give consent again."
                )
        first = str(start or min([str(today), *(row.date for row in rows if row.date)]))
        return FetchedAccount(key, account["name"], account["number"], rows, [first, str(today)])

    def _longest_period(self, uid: str, wanted: date | None, today: date, now: float) -> _Listing:
        shorter = [today - timedelta(days) for days in _SHORTER_PERIODS]
        *starts, last = [wanted, *(start for start in shorter if not wanted or start > wanted)]
        doubted = False
        for start in starts:
            try:
                return replace(self._pages(uid, start, now), doubted=doubted)
            except (_PeriodTooLong, _BankFailed) as error:
                doubted = isinstance(error, _BankFailed)
        return replace(self._pages(uid, last, now), doubted=doubted)

    def _pages(self, uid: str, start: date | None, now: float) -> _Listing:
        """A failure that may pass gives no pages. A refused key would be refused again."""
        path = f"/accounts/{quote(uid, safe='')}/transactions"
        query = {"date_from": str(start)} if start else {"strategy": "longest"}
        transactions: list[Json] = []
        keys: set[str] = set()
        while len(keys) < _MAX_PAGES:
            try:
                page = self._call("GET", path, now, query=query)
            except _RequestRefused, _PeriodTooLong:
                if not keys:
                    raise
                return _Listing(start, transactions, whole=False)
            transactions += objects(page, "transactions")
            if not (key := page.get("continuation_key")):
                return _Listing(start, transactions, whole=True)
            if key in keys:
                break
            keys.add(key)
            query["continuation_key"] = key
        raise TryLater("The bank's pages of transactions do not end.", now + REFUSAL_SECONDS)

    def _call(
        self,
        method: str,
        path: str,
        now: float,
        query: Mapping[str, str] | None = None,
        body: object = None,
    ) -> Json:
        token = self._token(now)
        service = Service("Enable Banking")
        url, headers = self.base_url.rstrip("/") + path, {"Authorization": f"Bearer {token}"}
        reply = service.request(method, url, now, headers=headers, query=query, body=body)
        if reply.status != 200:
            raise _refusal(reply, now, token)
        if not (data := reply.json()):
            raise service.trouble("sent a reply that cannot be read", now)
        return data

    def _token(self, now: float) -> str:
        issued = int(now) - 60
        claims = {"iss": "enablebanking.com", "aud": "api.enablebanking.com"}
        # A one-line form field turns the key's line breaks into spaces, or drops them.
        parts = self.private_key.replace("\\n", "").split("-----")
        if len(parts) == 5:
            parts[2] = f"\n{''.join(parts[2].split())}\n"
        try:
            return jwt.encode(
                {**claims, "iat": issued, "exp": issued + 3600},
                "-----".join(parts).strip(),
                algorithm="RS256",
                headers={"kid": self.application_id.strip()},
            )
        except jwt.PyJWTError, ValueError, TypeError, AttributeError:
            raise UserMustAct(
                "The key is not an RSA private key. Paste the whole .pem file of your Enable"
                " Banking application.",
                "credentials",
            ) from None


def _account_key(account: Json, known: dict[str, KnownAccount], aliases: dict[str, str]) -> str:
    """A bank can change which hash comes first, and still list the old one among the others."""
    hashes = [account["identification_hash"], *(account.get("identification_hashes") or [])]
    # One account number can hold several currencies.
    names = [f"{each}/{account.get('currency')}" for each in hashes]
    earlier = (aliases[name] for name in names if name in aliases)
    key = next((key for key in earlier if not known[key]["uid"]), names[0])
    aliases[names[0]] = key
    return key


def _refusal(reply: Reply, now: float, token: str) -> BankError:
    data = reply.json()
    code = str(data.get("error"))
    said = quoted(data.get("message") or data.get("error") or f"status {reply.status}", [token])
    if code in _CONSENT_GONE:
        return UserMustAct(_RENEW, "consent")
    if code.endswith("AUTHORIZATION_CODE") or code == "ALREADY_AUTHORIZED":
        return UserMustAct("The bank's answer is used or too old. Give consent again.", "consent")
    # The bank's own code can be in the details of a general one.
    details = f"{code} {data.get('message')} {data.get('detail')}"
    if "PSU_ACTION_REQUIRED" in details:
        return UserMustAct(
            "Your bank needs you to do something first. Log in at its app or website, answer what"
            " it asks there, then sync again.",
            "bank_login",
        )
    if code == "WRONG_TRANSACTIONS_PERIOD" or "PERIOD_INVALID" in details:
        return _PeriodTooLong("The bank refuses the period asked for.", now + REFUSAL_SECONDS)
    if code == "ASPSP_RATE_LIMIT_EXCEEDED" or reply.status == 429:
        return TryLater("The bank's limit is reached.", reply.retry_at(now, REFUSAL_SECONDS))
    if code in ("ASPSP_ERROR", "ASPSP_TIMEOUT") or reply.status >= 500 or reply.status == 408:
        kind = _BankFailed if code == "ASPSP_ERROR" else TryLater
        return kind(f"The bank has trouble: {said}", reply.retry_at(now, 4 * RETRY_SECONDS))
    if reply.status in (401, 403):
        return UserMustAct(f"Enable Banking refuses the application or key: {said}", "credentials")
    return _RequestRefused(f"Enable Banking refuses the request: {said}", "check_setup")
