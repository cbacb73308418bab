"""A program: writes one commit of a git repository as a zip, with no need of `git`.

It runs in a process of its own, so that a huge repository cannot use up Home Assistant's memory
and dulwich is loaded only meanwhile. It reads its task as JSON, and answers likewise.
"""

import errno
import json
import re
import resource
import stat
import sys
import zipfile
from pathlib import Path
from typing import Any

from dulwich.client import HTTPUnauthorized, get_transport_and_path
from dulwich.errors import NotGitRepository
from dulwich.object_store import iter_tree_contents
from dulwich.objects import Commit, Tag
from dulwich.repo import Repo

_MOST_MEMORY = 1024**3


class Refusal(Exception):
    pass


def export(url: str, version: str | None, folder: str, most_bytes: int, most_files: int) -> str:
    """Gives the commit's id."""
    repository = Repo.init_bare(str(Path(folder, "git")), mkdir=True)
    commit = _fetch(repository, url, version)
    store, size = repository.object_store, 0
    with zipfile.ZipFile(Path(folder, "archive"), "w") as archive:
        for count, entry in enumerate(iter_tree_contents(store, commit.tree)):
            if count > most_files:
                break  # Whoever reads the archive refuses it.
            if stat.S_ISREG(entry.mode) or stat.S_ISLNK(entry.mode):
                content = store[entry.sha].as_raw_string()
                if (size := size + len(content)) > most_bytes:
                    raise MemoryError
                member = zipfile.ZipInfo(entry.path.decode(errors="replace"))
                member.external_attr = entry.mode << 16
                archive.writestr(member, content)
    return commit.id.decode()


def _fetch(repository: Repo, url: str, version: str | None) -> Commit:
    client: Any
    client, path = get_transport_and_path(url)
    refs: dict[Any, Any] = client.get_refs(path.encode()).refs
    is_dumb = getattr(client, "dumb", False)
    if is_dumb and not version:
        # A plain web server lists no HEAD. Only a fetch asks for it.
        links = client.fetch(path.encode(), repository, lambda refs, depth=None: []).symrefs
        refs[b"HEAD"] = refs.get(links.get(b"HEAD"))
    tip = _tip(refs, version)
    # A commit that is no tip has to be looked for in the whole history.
    wanted = [tip] if tip else list({it for name, it in refs.items() if not name.endswith(b"^{}")})
    depth = 1 if tip and not is_dumb else None
    client.fetch(path.encode(), repository, lambda refs, depth=None: wanted, depth=depth)
    store = repository.object_store
    ids: list[Any]
    ids = [tip] if tip else [it for it in store if it.decode().startswith(str(version).lower())]
    found = store[ids[0]] if len(ids) == 1 else None
    while isinstance(found, Tag):
        found = store[found.object[1]]
    if not isinstance(found, Commit):
        raise _no_such_version(refs, version)
    return found


def _tip(refs: dict[bytes, bytes], version: str | None) -> bytes | None:
    names = ["HEAD", "refs/heads/main", "refs/heads/master"]
    if version:
        bare = version.removeprefix("v")
        tags = (f"refs/tags/{it}" for it in (version, f"v{bare}", bare))
        names = [*tags, f"refs/heads/{version}"]
    for name in map(str.encode, names):
        if refs.get(name):
            return refs[name]
    if not (version and re.fullmatch("[0-9a-fA-F]{7,40}", version)):
        raise _no_such_version(refs, version)
    return None


def _no_such_version(refs: dict[bytes, bytes], version: str | None) -> Refusal:
    names = re.findall(rb"^refs/(?:tags|heads)/([^^\n]+)$", b"\n".join(refs), re.MULTILINE)
    listed = b", ".join(names[-10:]).decode(errors="replace") or "none"
    lacking = f'tag, branch or commit "{version}"' if version else "default branch"
    return Refusal(f"The repository has no {lacking}. Of tags and branches it has: {listed}.")


def main() -> dict[str, str]:
    task = json.load(sys.stdin)
    # Python ignores the signal of the second limit, so a write past it raises an error.
    resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_FSIZE, (2 * task["most_bytes"], 2 * task["most_bytes"]))
    try:
        return {"commit": export(**task)}
    except Refusal as refusal:
        return {"error": "refused", "message": str(refusal)}
    except NotGitRepository:
        return {"error": "no_repository"}
    except HTTPUnauthorized:
        return {"error": "login"}
    except Exception as error:
        if isinstance(error, MemoryError) or getattr(error, "errno", 0) == errno.EFBIG:
            return {"error": "too_large"}
        return {"error": "failed", "message": str(error) or type(error).__name__}


if __name__ == "__main__":
    json.dump(main(), sys.stdout)
