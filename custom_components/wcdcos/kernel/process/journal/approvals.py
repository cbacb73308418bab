"""Requests for a person's approval. An answer needs the token and a permitted user."""

import json
import secrets
from typing import TYPE_CHECKING, Annotated

from ....user.wcdcos.errors import Invalid, NotFound, PermissionDenied, TimedOut
from ....user.wcdcos.values import Json, dumps
from ...core import rows
from ...core.database import IN_LIST, Row
from ...core.identity import Identity
from ...core.request import Name
from ...core.state import Run
from ...core.times import iso
from ...security import groups, redaction
from . import records
from .state import JournalState, Request

if TYPE_CHECKING:
    from .host import HostCall

# It marks tokens in events that apps must not hear, and keeps templates from making it a number.
TOKEN_PREFIX = "wcdcos-approval-"
APPROVAL_FIELDS = (
    "token",
    "job_id",
    "function",
    "title",
    "message",
    "created_at",
    "expires_at",
    "question",
)

type Words = Annotated[str, {"maxLength": 8000}]

# Timers pause until jobs may run, so a record may still be open past its time.
_PENDING = """
SELECT approvals.*, records.due_at, jobs.app, jobs.function FROM approvals
CROSS JOIN records USING (job, seq, turn) JOIN jobs ON jobs.id = approvals.job
WHERE records.wait IS NOT NULL AND records.due_at > ?
"""


def list_pending(request: Request) -> Json:
    """The requests that the caller may answer, oldest first."""
    found = request.system.db.rows(f"{_PENDING} ORDER BY turn", (request.system.now,))
    mine = (_describe(row) for row in found if _may_answer(request.who, row))
    return {"approvals": [{name: approval[name] for name in APPROVAL_FIELDS} for approval in mine]}


def answer(request: Request, token: Name, approve: bool, text: Words | None = None) -> None:
    """A question is answered with `approve` and a `text`, or declined without."""
    system, who = request.system, request.who
    row = system.db.row(f"{_PENDING} AND token = ?", (system.now, token))
    if row is None:
        raise NotFound(
            "No request for approval has this token. It may have been answered or have timed out.",
            code="unknown_token",
        )
    request.subject, request.scope = row["job"], f"app:{row['app']}"
    if not _may_answer(who, row):
        if row["exclusive"] or who.app:
            raise PermissionDenied(f"{who.title} is not among those who were asked.")
        raise who.denial("approvals")
    if row["question"] and approve and not (text := (text or "").strip()):
        raise Invalid('This is a question. Give the answer as "text".')
    if text and not row["question"]:
        raise Invalid('This asks for a yes or a no, so it takes no "text".')
    request.detail = {"approved": approve}
    user_id = who.name.removeprefix("user:") if who.name.startswith("user:") else None
    given: dict[str, Json] = {"approved": approve, "user_id": user_id}
    given |= {"text": text} if approve and text else {}
    records.answer(system, row["job"], row["seq"], given)


def _may_answer(who: Identity, row: Row) -> bool:
    return who.name in json.loads(row["users"]) or (not row["exclusive"] and _is_approver(who))


def _is_approver(who: Identity) -> bool:
    # An app's grant of `approvals` lets it ask, never answer.
    return who.app is None and who.may("approvals")


def _add(
    system: JournalState, call: HostCall, users: list[str], exclusive: bool, phones: list[str]
) -> dict[str, Json]:
    """Give an open call its token. Unless `exclusive`, whoever holds `approvals` may answer too."""
    given = call.arguments
    title, message = redaction.redact(call.secrets, [given["title"], given["message"]])
    token = TOKEN_PREFIX + secrets.token_hex(16)
    asked = dumps(users), exclusive, dumps(phones)
    system.db.run(
        "INSERT INTO approvals SELECT ?, job, seq, turn, ?, ?, ?, ?, ?, ?, NULL, ? FROM records"
        " WHERE job = ? AND seq = ? AND wait IS NOT NULL",
        (
            token,
            system.now,
            title,
            message,
            *asked,
            bool(given.get("question")),
            call.job,
            call.seq,
        ),
    )
    if (approval := _of_call(system, call.job, call.seq)) is None:
        raise TimedOut("The request was over before anybody could be asked.")
    return approval


def _of_call(system: JournalState, job: int, seq: int) -> dict[str, Json] | None:
    row = system.db.row(f"{_PENDING} AND approvals.job = ? AND seq = ?", (system.now, job, seq))
    return None if row is None else _describe(row)


def _describe(row: Row) -> dict[str, Json]:
    return {name: row[name] for name in ("token", "title", "message")} | {
        "sent": row["reached_everybody"] is not None,
        "question": bool(row["question"]),
        "job_id": rows.job_id(row["job"]),
        "function": rows.name_of(row),
        "created_at": iso(row["created_at"]),
        "expires_at": iso(row["due_at"]),
        "users": json.loads(row["users"]),
        "phones": json.loads(row["phones"]),
    }


class Approvals:
    """The host's side: it tells people of a request, and takes that back when it is over."""

    def __init__(self, run: Run[JournalState]) -> None:
        self._run = run

    async def approvers_among(self, people: list[Identity]) -> list[str]:
        return await self._run(
            lambda system: [
                it.name for it in people if _is_approver(groups.with_grants(system, it))
            ]
        )

    async def of_call(self, call: HostCall) -> dict[str, Json] | None:
        return await self._run(lambda system: _of_call(system, call.job, call.seq))

    async def add(
        self, call: HostCall, users: list[str], exclusive: bool, phones: list[str]
    ) -> dict[str, Json]:
        return await self._run(lambda system: _add(system, call, users, exclusive, phones))

    async def runs(self) -> dict[str, dict[str, Json]]:
        """By token: the `run` that each request holds up, and the `run_function`."""
        sql = (
            "SELECT token, jobs.pipeline, run.app || '.' || run.function FROM approvals"
            " CROSS JOIN jobs ON jobs.id = job LEFT JOIN jobs AS run ON run.id = jobs.pipeline"
        )
        found = await self._run(lambda system: system.db.rows(sql))
        return {token: {"run": rows.job_id(id), "run_function": name} for token, id, name in found}

    async def note_sent(self, token: str) -> None:
        # Only whether it is NULL counts, since nobody can tell whether a push has arrived.
        sql = "UPDATE approvals SET reached_everybody = 0 WHERE token = ?"
        await self._run(lambda system: system.db.rows(sql, (token,)))

    async def over(self) -> dict[str, list[str]]:
        """The requests that can no longer be answered: their phones, by token."""
        pending = f"SELECT token FROM ({_PENDING})"
        sql = f"SELECT token, phones FROM approvals WHERE token NOT IN ({pending})"
        found = await self._run(lambda system: system.db.rows(sql, (system.now,)))
        return {token: json.loads(phones) for token, phones in found}

    async def forget(self, tokens: list[str]) -> None:
        sql = f"DELETE FROM approvals WHERE token {IN_LIST}"
        await self._run(lambda system: system.db.rows(sql, (dumps(tokens),)))
