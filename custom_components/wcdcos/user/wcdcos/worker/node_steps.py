"""The job's side of a step that runs on another machine."""

import base64
import hashlib
import json
from collections import Counter
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from ..errors import Invalid
from ..files import Files
from ..hints import decode
from ..resources import FileResource
from ..runtime import in_step
from ..values import MIB, Json, checked_json
from . import portable
from .steps import run_step

if TYPE_CHECKING:
    from .process import Process

_MOST_INLINE = MIB // 4

# Branches may pass the same content at once, and each deletes its own copy.
_copies: WeakKeyDictionary[Process, Counter[str]] = WeakKeyDictionary()


async def run_on_node(
    process: Process, tag: str, work: portable.Work, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    if in_step.get():
        raise Invalid("A step cannot hold another step. Call the function directly.")
    if not isinstance(tag, str):
        raise Invalid(f'"on" is reserved for the tag of a node, such as "gpu", and is {tag!r:.50}.')
    function = portable.address_of(work, process.link.folder)
    arguments, given = portable.take_apart(work, args, kwargs)
    text = checked_json(arguments, f"What {work.__name__} is given")
    own = Files(process, f"process:{process.id}")
    files, copies = await _describe(process, own, given)
    request = {"tag": tag, "function": function, "arguments": arguments, "files": files}

    async def attempt(_: Exception | None) -> Any:
        answer = await process.call("nodes.step", request, f"{work.__name__} on {tag}")
        if "value" in answer:
            return decode(answer["value"], portable.return_hint(work))
        # The host has no nodes, and says so: it is `wcdcos.testing`.
        contents = [
            (place, it if isinstance(it, bytes) else await it.read()) for place, it in given.items()
        ]
        return await run_step(
            process, work, *portable.put_together(work, json.loads(text), contents)
        )

    result = await process.retrying(attempt)
    # After a failure they stay, as a retry of the job does not write them again.
    for path in copies:
        await own.delete(path)
    return result


async def _describe(
    process: Process, own: Files, given: dict[portable.Place, bytes | FileResource]
) -> tuple[list[Json], list[str]]:
    """Where the kernel finds each file while no worker runs, and the copies made for that."""
    files: list[Json] = []
    copies: list[str] = []
    room = _MOST_INLINE
    for place, content in given.items():
        if isinstance(content, FileResource):
            source: dict[str, Json] = {"scope": content.scope.name, "path": content.path}
            source |= await process.call("files.open", source, content.scope.name)
        elif len(content) <= room:
            room -= len(content)
            source = {"data": base64.b64encode(content).decode()}
        else:
            sha256 = hashlib.sha256(content).hexdigest()
            made = _copies.setdefault(process, Counter())
            made[sha256] += 1
            copies.append(path := f"steps/{sha256[:32]}-{made[sha256]}")
            await own.write(path, content)
            source = {"scope": f"process:{process.id}", "path": path, "sha256": sha256}
            source |= {"size": len(content)}
        files.append({"place": place} | source)
    return files, copies
