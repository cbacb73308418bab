"""Who was paid, under which other names, and through whom."""

import re
from dataclasses import dataclass

from .figures import find_amounts
from .page import Envelope, flatten
from .words import fields, kinds, phrases

MAX_NAME = 80
MAX_ALIASES = 8

_CAPITAL = r"[A-ZÀ-Þ\d][\w&'’.*-]*"
_JOINER = r"(?:[&+]|and|und|et|'t|en|y|e|de|del|du|la|van|di|da|do|of|the) "
_NAME = rf"{_CAPITAL}(?: (?:{_JOINER})*{_CAPITAL})*"
_NAME_AT = re.compile(_NAME)
_NAME_BEFORE = re.compile(rf"{_NAME},? $")
_TO = re.compile(
    r" (?:to|from|at|with|an|bei|von|chez|a|aupres de|de|aan|bij|van|en|presso|da|para|na|no|em) "
    r"(?=\S)"
)
_DEPARTMENT = phrases("""
    no-?reply, do-?not-?reply, team, support, customer (?:service|care), billing, recus, recibos,
    belege, ricevute, receipts?, orders?, info, notifications?, kundenservice, kundendienst,
    buchhaltung, service client*, l'equipe, klantenservice, administratie, atencion al cliente,
    facturacion, servizio clienti, apoio ao cliente
""")
_MAILBOX_PROVIDERS = frozenset(
    """gmail googlemail outlook hotmail live yahoo icloud me aol gmx web t-online posteo proton
    protonmail orange free laposte wanadoo sfr ziggo kpnmail telenet libero sapo mail""".split()  # noqa: SIM905
)
_SIGN_OFF = phrases("""
    regards, sincerely, warmly, best, cheers, thanks, thank you, gruse?n?, grus, cordialement,
    salutations, bientot, groet*, saludos?, atentamente, saluti, cumprimentos, abraco
""")


@dataclass(frozen=True, slots=True)
class Parties:
    merchant: str
    aliases: tuple[str, ...]
    paid_via: tuple[str, ...]


def find_parties(envelope: Envelope, lines: list[str], *, letterhead: bool) -> Parties:
    """`letterhead` says that the page is a document, whose first line is its issuer."""
    sender, service = _sender(envelope.name)
    domain = _domain(envelope.address)
    flats = [flatten(line) for line in lines]
    companies = _companies(lines, flats)
    head = _letterhead(lines) if letterhead else ""
    own = sender or head or next(iter(companies), "") or domain.title()
    payees = _payees([envelope.subject, *lines[:6]]) + _sellers(lines, flats)
    payees = [name for name in payees if not _overlap(name, own)]
    via = [service, *_payment_methods(lines, flats)]
    aliases = [own, head, domain, *_statement_names(lines, flats), *companies]
    aliases += _signature(lines, flats) + _venues(envelope.subject)
    merchant = own
    if payees and _is_go_between(own, envelope.subject, lines):
        merchant, via = payees[0], [own, domain, *via]
        aliases = [name for name in aliases if not _overlap(name, own) and name != domain]
    elif not sender and not domain:
        merchant = next((name for name in companies if _overlap(name, own)), own)
    return Parties(merchant[:MAX_NAME], _distinct(payees + aliases, merchant), _distinct(via, ""))


def _distinct(names: list[str], merchant: str) -> tuple[str, ...]:
    spellings = {flatten(name): name[:MAX_NAME] for name in reversed(names) if name}
    spellings.pop(flatten(merchant), None)
    return tuple(reversed(spellings.values()))[:MAX_ALIASES]


def _overlap(name: str, other: str) -> bool:
    one, two = (re.sub(r"\W", "", flatten(text)) for text in (name, other))
    return bool(one and two) and (one in two or two in one)


def _is_go_between(sender: str, subject: str, lines: list[str]) -> bool:
    """A payment service says whom it paid; a shop that names a seller is still the shop."""
    flat = flatten(f"{subject}\n{' '.join(lines[:3])}")
    known = fields.PAYMENT_SERVICE.search(flatten(sender)) or "pay" in sender.lower()
    about_payment = kinds.PAYMENT.search(flat) or find_amounts(subject)
    paid_to = [line for line in lines[:3] if kinds.PAYMENT.search(flatten(line))]
    return bool(known or (about_payment and _payees([subject, *paid_to])))


def _sender(name: str) -> tuple[str, str]:
    """The sender's name without its department, and the service in "Shop via Service"."""
    name, _, service = name.partition(" via ")
    if "@" in name:
        name = _domain(name).title()
    for found in reversed(list(_DEPARTMENT.finditer(flatten(name)))):
        name = name[: found.start()] + name[found.end() :]
    return " ".join(name.split()).strip(" -|,:()\"'"), service.strip(" )")


def _domain(address: str) -> str:
    labels = address.rpartition("@")[2].lower().split(".")[:-1]
    if len(labels) > 1 and labels[-1] in ("co", "com", "org", "net"):
        labels.pop()
    return labels[-1] if labels and labels[-1] not in _MAILBOX_PROVIDERS else ""


def _name_at(line: str, position: int) -> str:
    found = _NAME_AT.match(line, position)
    name = re.split(r"(?<=\w{3})\. ", found[0])[0].rstrip(".") if found else ""
    return name if re.match(r"\d*[^\W\d]{2}|\w[ '’.&]", name) and not name[0].isdigit() else ""


def _payees(lines: list[str]) -> list[str]:
    names = []
    for line in lines:
        flat = flatten(line)
        if deal := fields.DEAL.search(flat):
            for found in _TO.finditer(flat, deal.end(), deal.end() + 50):
                # In "receipt for your flight to Oslo", nobody in Oslo was paid.
                if fields.TRAVEL.search(flat, deal.end(), found.start()):
                    break
                name = _name_at(line, found.end())
                if name and not _is_commonplace(name):
                    names.append(name)
                    break
    return names


def _is_commonplace(name: str) -> bool:
    flat = flatten(name)
    patterns = (fields.ABOUT_ORDER, fields.CARD, fields.NOT_A_NAME)
    return any(pattern.match(flat) for pattern in patterns) or bool(re.search(r"\d{3}", name))


def _sellers(lines: list[str], flats: list[str]) -> list[str]:
    names = []
    for number, flat in enumerate(flats):
        if not (found := fields.SELLER.match(flat)):
            continue
        rest = lines[number][found.end() :]
        if not rest.strip(": ") or (rest[0] == "\t" and fields.NOT_A_NAME.match(flatten(rest[1:]))):
            rest = ":" + "".join(lines[number + 1 : number + 2])
        if " " in found[0] or rest.lstrip(" ")[:1] in (":", "\t"):
            rest = rest.lstrip(" :\t")
            names.append(_name_at(rest, 0))
    return [name for name in names if name and not _is_commonplace(name)][:3]


def _companies(lines: list[str], flats: list[str]) -> list[str]:
    names = []
    for line, flat in zip(lines, flats, strict=True):
        for form in fields.LEGAL_FORM.finditer(flat):
            before = line[max(form.start() - 60, 0) : form.start()]
            if not line[form.start() : form.end()].islower() and (
                found := _NAME_BEFORE.search(before)
            ):
                name = re.split(r"(?<=\w{3})\. ", found[0])[-1] + line[form.start() : form.end()]
                names.append(re.sub(r"^(?:Copyright )?\d{4} ", "", name))
    return [name for name in names if "bank" not in name.lower()][:4]


def _statement_names(lines: list[str], flats: list[str]) -> list[str]:
    names = []
    for line, flat in zip(lines, flats, strict=True):
        if said := fields.ON_STATEMENT.search(flat):
            shouted = re.findall(
                r"\b(?![A-Z]{2,3}\b(?![ *&.]+[A-Z]))[A-Z][A-Z\d*&.]+(?: [A-Z\d*&.]+\b)*", line
            )
            shouted = [name for name in shouted if not fields.LEGAL_FORM.fullmatch(flatten(name))]
            before = [name for name in _NAME_AT.findall(line, 0, said.start()) if " " in name]
            names += shouted or _NAME_AT.findall(line, said.end())[-2:] or before[-1:]
    return [name for name in names if not (_is_commonplace(name) or name.isdigit())][:3]


def _payment_methods(lines: list[str], flats: list[str]) -> list[str]:
    names = []
    for line, flat in zip(lines, flats, strict=True):
        names += [line[m.start() : m.end()] for m in fields.PAYMENT_SERVICE.finditer(flat)]
        if said := fields.PAID_WITH.search(flat):
            name = _name_at(line[said.end() :].lstrip(" :\t"), 0)
            names += [] if _is_commonplace(name) else [name]
    return names


def _letterhead(lines: list[str]) -> str:
    for line in lines[:3]:
        for cell in (
            re.split(r"\t| [·•–-] |, (?=\w+ \d|\d)", line) if not find_amounts(line) else ()
        ):
            title = kinds.INVOICE.search(flatten(cell)) or kinds.PAYMENT.search(flatten(cell))
            name = cell[: title.start()].strip(" -–/") if title else cell
            if name and len(name) <= MAX_NAME and not _is_commonplace(name):
                return name
    return ""


def _venues(subject: str) -> list[str]:
    """The restaurant that a delivery service names in its subject."""
    names = [name for name in _NAME_AT.findall(subject) if " " in name]
    return [name for name in names if kinds.TIPPED_TRADE.match(flatten(name))]


def _signature(lines: list[str], flats: list[str]) -> list[str]:
    """The name and the business under a personal note."""
    for number in range(len(lines) - 2, max(len(lines) - 8, 0), -1):
        if len(flats[number]) < 32 and _SIGN_OFF.search(flats[number]):
            signed = lines[number + 1 : number + 3]
            return [name for line in signed if (name := _name_at(line, 0)) and len(line) < 60]
    return []
