"""What the model is shown: the messages so far, cut down to what its context holds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain

from ...tokens import tokens_in
from ...turns import Message, ToolCall
from ...values import Json, dumps

NOT_APPROVED = "The person did not approve, so it was not run. Do not ask again."
DONE = "Done. It gave no result."

_MOST_CHARACTERS = 8000
_STUB_CHARACTERS = 200
_PICTURE_TOKENS = 800
# Around each message there are marks of the provider's.
_FRAME_TOKENS = 10
_LEFT_OUT = "Some earlier steps of this task are left out here, for lack of room."


def said(text: str, attachments: Sequence[Json] = ()) -> Message:
    return {"role": "user", "text": text} | ({"attachments": attachments} if attachments else {})


def size_of(messages: Iterable[Message]) -> int:
    return sum(
        _FRAME_TOKENS
        + tokens_in([it.get("text"), it.get("result"), *it.get("calls", ())])
        + _PICTURE_TOKENS * len(it.get("attachments", ()))
        + (it.get("kept") or {}).get("tokens", 0)
        for it in messages
    )


class Conversation:
    """A chat's earlier exchanges, the task, and the rounds: each a reply and what answered it."""

    def __init__(self, earlier: list[list[Message]], task: Message) -> None:
        self._earlier = earlier
        self.task = task
        self.rounds: list[list[Message]] = []

    def within(self, room: int) -> list[Message]:
        """The messages, in about `room` tokens. What matters least gives way first."""
        task, rounds = self.task, self.rounds
        if not rounds:
            return [*chain(*latest(self._earlier, room - size_of([task]))), task]
        room -= size_of([task])
        last = _squeezed(rounds[-1], room * 3 // 4)
        room -= size_of(last)
        # What was just said in a chat may be what the task refers to.
        share = min(room // 3, sum(map(size_of, self._earlier)))
        before = latest(rounds[:-1], room - share)
        if len(before) < len(rounds) - 1:
            task = task | {"text": f"{task['text']}\n\n{_LEFT_OUT}"}
        earlier = latest(self._earlier, room - size_of(chain(*before)))
        return list(chain(*earlier, [task], *before, last))


def latest(groups: list[list[Message]], room: int) -> list[list[Message]]:
    """As many of the last groups as fit with their results cut short, and then the latest whole."""
    kept: list[list[Message]] = []
    for group in reversed(groups):
        brief = [_stub(message) for message in group]
        if (size := size_of(brief)) > room:
            break
        kept.append(brief)
        room -= size
    for index, group in zip(range(len(kept)), reversed(groups), strict=False):
        if (more := size_of(group) - size_of(kept[index])) <= room:
            kept[index] = group
            room -= more
    return kept[::-1]


def _stub(message: Message) -> Message:
    if message["role"] == "tool":
        return message | {"result": shortened(message["result"], _STUB_CHARACTERS)}
    if message["role"] == "user":
        text = cut(message["text"], 10 * _STUB_CHARACTERS)
        return said(f"{text} [no longer attached]" if "attachments" in message else text)
    return message


def _squeezed(group: list[Message], room: int) -> list[Message]:
    """The longest results give way first."""

    def at_most(most: int) -> list[Message]:
        return [
            it | {"result": shortened(it["result"], most)} if it["role"] == "tool" else it
            for it in group
        ]

    return at_most(_largest(_MOST_CHARACTERS + 500, lambda it: size_of(at_most(it)) <= room))


def fitted(text: str, room: int) -> str:
    return cut(text, _largest(len(text), lambda most: tokens_in(cut(text, most)) <= room))


def _largest(most: int, fits: Callable[[int], bool]) -> int:
    while most > _STUB_CHARACTERS and not fits(most):
        most = most * 9 // 10
    return most


def retold(entries: Sequence[Mapping[str, Json]], name: str) -> list[Message]:
    """One run's transcript as messages. `name` makes the ids of its calls unique."""
    messages: list[Message] = []
    results: dict[str, Message] = {}
    has_failed = bool(entries) and entries[-1]["type"] == "failure"
    open_call = "The run ended before this did." if has_failed else "It has not ended."
    for entry in entries:
        kind = entry["type"]
        if kind == "prompt":
            files = "".join(f" [attached then: {it}]" for it in entry.get("attachments", ()))
            text = entry["prompt"] if isinstance(entry["prompt"], str) else entry["text"]
            messages.append(said(text + files))
        elif kind == "call":
            given = entry["arguments"] if isinstance(entry["arguments"], dict) else {}
            call = ToolCall(f"call_{name}_{len(results)}", entry["tool"], given)
            result = results[entry["entry"]] = call.result(open_call)
            messages += [{"role": "assistant", "text": "", "calls": [vars(call)]}, result]
        elif kind in ("approval", "result") and results:
            result = results.get(entry.get("call", ""), next(reversed(results.values())))
            if "error" in entry or entry.get("approved") is False:
                result |= {"result": entry.get("error", NOT_APPROVED), "error": True}
            elif kind == "result":
                result["result"] = DONE if entry["result"] is None else entry["result"]
        elif kind == "answer":
            whole = entry["answer"].get("answer") if isinstance(entry["answer"], dict) else None
            text = whole if isinstance(whole, str) else entry["text"]
            messages.append({"role": "assistant", "text": text})
        elif kind == "failure":
            messages.append({"role": "assistant", "text": f"[That failed: {entry['text']}]"})
    return messages


def cut(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return f"{text[:most]}... [incomplete: {len(text) - most:,} characters were cut]"


def shortened(value: Json, most: int = _MOST_CHARACTERS) -> Json:
    """`value`, or as much of it as fits, with a note that says what is missing."""
    text = dumps(value)
    if len(text) <= most:
        return value
    # Whole items go first, so that the counts and sums beside a long list stay.
    fields = value if isinstance(value, dict) else {"items": value}
    name = max(fields, key=lambda key: len(dumps(fields[key])))
    if isinstance(items := fields[name], list):
        room = most - len(dumps(fields | {name: []}))
        count = 0
        while count < len(items) and (room := room - len(dumps(items[count])) - 1) > 0:
            count += 1
        if count:
            note = f"Only {count} {name} of more are shown. Ask for less."
            if "incomplete" not in fields:
                note = f"Only {count} of {len(items)} {name} are shown. Ask for less."
            return {"incomplete": note} | fields | {"incomplete": note, name: items[:count]}
    return cut(value if isinstance(value, str) else text, most)
