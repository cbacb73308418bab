"""Tells administrators, as Repairs, what is wrong with an app or with storage."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir
from homeassistant.util.hass_dict import HassKey

from ...kernel import Event, Problem
from ..setup.runtime import DOMAIN, WcdcosEntry

_OWN_FORM = ("sandbox_unavailable", "keeps_crashing", "trigger_loop")
_CAUSES: HassKey[dict[str, str]] = HassKey("wcdcos_causes")


@dataclass(frozen=True)
class Issue:
    key: str
    placeholders: dict[str, str]
    severity: ir.IssueSeverity = ir.IssueSeverity.ERROR
    fixable: bool = False
    cause: str | None = None
    """What an app said. Any user can list Repairs, so this shows only in the Repair's form."""


@callback
def show_issues(hass: HomeAssistant, kind: str, issues: Mapping[str, Issue]) -> None:
    """Make these, by their subjects, the only Repairs of their kind."""
    for domain, issue_id in list(ir.async_get(hass).issues):
        its_kind, _, subject = issue_id.partition(":")
        if domain == DOMAIN and its_kind == kind and subject not in issues:
            ir.async_delete_issue(hass, DOMAIN, issue_id)
            causes(hass).pop(issue_id, None)
    for subject, issue in issues.items():
        if issue.cause is not None:
            causes(hass)[f"{kind}:{subject}"] = issue.cause
        ir.async_create_issue(
            hass,
            DOMAIN,
            f"{kind}:{subject}",
            data={"key": issue.key, "subject": subject},
            is_fixable=issue.fixable or issue.cause is not None,
            severity=issue.severity,
            translation_key=issue.key,
            translation_placeholders=issue.placeholders,
        )


def causes(hass: HomeAssistant) -> dict[str, str]:
    return hass.data.setdefault(_CAUSES, {})


def form_placeholders(hass: HomeAssistant, issue: ir.IssueEntry) -> dict[str, str]:
    """Only administrators can open a Repair's form."""
    cause = {"cause": as_code(causes(hass).get(issue.issue_id, ""))}
    return cause | (issue.translation_placeholders or {})


def as_code(text: str) -> str:
    """Text that Markdown shows as it is: no link, image or tag in it takes effect."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * (longest + 1)
    return f"{fence} {' '.join(_encodable(text).split())} {fence}"


def _encodable(text: str) -> str:
    """A file's name need not be UTF-8."""
    return text.encode(errors="replace").decode()


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    kernel = entry.runtime_data.kernel

    @callback
    def follow(event: Event) -> None:
        if event.kind == "apps":
            problems = {_encodable(app): problem for app, problem in kernel.problems.items()}
            show_issues(hass, "app", {app: _of_app(app, it) for app, it in problems.items()})
        elif event.kind == "storage" and event.data:
            issue = Issue("storage_failing", {"cause": as_code(event.data.message)})
            show_issues(hass, "storage", {"database": issue})
        elif event.kind == "storage":
            show_issues(hass, "storage", {})

    @callback
    def withdraw() -> None:
        show_issues(hass, "app", {})
        show_issues(hass, "storage", {})

    entry.async_on_unload(kernel.listen(follow))
    entry.async_on_unload(withdraw)


async def async_remove_entry(hass: HomeAssistant) -> None:
    for domain, issue_id in list(ir.async_get(hass).issues):
        if domain == DOMAIN:
            ir.async_delete_issue(hass, DOMAIN, issue_id)


def _of_app(app: str, problem: Problem) -> Issue:
    line = f", line {problem.line}" if problem.line else ""
    placeholders = {"app": app, "place": as_code(f"wcdcos/apps/{app}/{problem.file}{line}")}
    if problem.code in _OWN_FORM:
        return Issue(problem.code, placeholders, cause=problem.cause)
    if problem.blocks:
        return Issue("app_broken", placeholders, cause=problem.cause)
    return Issue("change_refused", placeholders, ir.IssueSeverity.WARNING, cause=problem.cause)
