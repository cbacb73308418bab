"""Which files of the host a worker may read. Everything here blocks."""

import mimetypes
import os
import re
import ssl
import stat
import sys
import sysconfig
import zoneinfo
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Self

PYTHON = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
"""The interpreter behind HA's virtual environment, if it has one."""

_BORROWED = (
    *("jinja2", "markupsafe", "yaml", "slugify", "text_unidecode", "unidecode"),
    *("bs4", "soupsieve", "typing_extensions", "xmltodict", "awesomeversion"),
    *("feedparser", "feedparser_sgmllib", "sgmllib"),
)
"""What the SDK imports, and what those do. Which of them there are depends on their versions."""
_SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib"),
    *("/etc/ld.so.cache", f"/etc/ld-musl-{os.uname().machine}.path", "/etc/os-release"),
    *("/usr/share/zoneinfo", "/proc/cpuinfo", "/proc/meminfo"),
)
_CERTIFICATE_FOLDERS = ("/etc/ssl/certs", "/etc/pki/tls/certs")
_TRUST_STORES = (
    *("/etc/ssl/cert.pem", "/etc/ssl/certs/ca-certificates.crt", "/etc/ssl/openssl.cnf"),
    *("/etc/ca-certificates", "/etc/pki/ca-trust", "/etc/pki/tls/certs/ca-bundle.crt"),
    *("/usr/share/ca-certificates", "/usr/local/share/ca-certificates"),
)
NAME_SERVICE = tuple(
    Path("/etc", name)
    for name in ("resolv.conf", "hosts", "host.conf", "nsswitch.conf", "gai.conf", "services")
)


@dataclass(frozen=True, slots=True)
class View:
    """Real paths that may be read with all below them, and the links on the way there."""

    readable: frozenset[Path] = frozenset()
    links: dict[Path, str] = field(default_factory=dict)

    def plus(self, paths: Iterable[Path], hiding: Path | None = None) -> Self:
        readable, links = set(filter(os.path.exists, self.readable)), dict(self.links)
        for path in paths:
            if os.path.exists(path):
                links.update(_links_to(path.absolute()))
                readable.update(_around(path.resolve(), hiding))
        # As text, since `Path.parents` would take milliseconds of every start.
        folders = tuple(f"{path}/" for path in readable)
        return type(self)(
            frozenset(path for path in readable if not str(path).startswith(folders)),
            {path: to for path, to in links.items() if not str(path).startswith(folders)},
        )


@dataclass(frozen=True, slots=True)
class Host:
    """What every worker gets from this machine."""

    paths: tuple[Path, ...]
    borrowed: dict[str, str]
    variables: dict[str, str]
    has_uids: bool
    """Whether HA can give each worker a user of its own."""

    @classmethod
    def survey(cls) -> Self:
        borrowed = {name: _package(name) for name in _BORROWED if find_spec(name)}
        zones = [Path(folder) for folder in zoneinfo.TZPATH if os.path.isdir(folder)]
        variables = {"PYTHONHASHSEED": "0"} | {
            name: os.environ[name]
            for name in ("SSL_CERT_FILE", "SSL_CERT_DIR", "PYTHONTZPATH")
            if name in os.environ
        }
        if not zones:
            zones = [_package("tzdata") / "zoneinfo"]
            variables |= dict.fromkeys(("PYTHONTZPATH", "TZDIR"), str(zones[0]))
        paths = (
            *map(Path, (*_SYSTEM, *_TRUST_STORES, *mimetypes.knownfiles, PYTHON)),
            Path(sys.base_prefix, "lib"),
            Path(sys.base_exec_prefix, sys.platlibdir),
            Path(sysconfig.get_path("stdlib")),
            *borrowed.values(),
            *borrowed["yaml"].parent.glob("pyyaml.libs", case_sensitive=False),
            *zones,
            *_tls_roots(),
        )
        folders = {name: str(folder) for name, folder in borrowed.items()}
        return cls(paths, folders, variables, _has_uids())


def _package(name: str) -> Path:
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {name!r}")
    return Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)


def _tls_roots() -> Iterator[Path]:
    defaults = ssl.get_default_verify_paths()
    if defaults.cafile:
        yield Path(defaults.cafile)
    for name in os.environ.get("SSL_CERT_DIR", defaults.openssl_capath).split(":"):
        folder = Path(name)
        if os.path.realpath(folder) in _CERTIFICATE_FOLDERS and all(
            entry.lstat().st_mode & stat.S_IROTH for entry in folder.glob("*")
        ):
            yield folder
        else:
            # Such a folder may hold private keys too. OpenSSL opens only these names.
            yield from (p for p in folder.glob("*.*") if re.fullmatch(r"[\da-f]{8}\.r?\d+", p.name))


def _has_uids() -> bool:
    if sys.platform != "linux" or os.geteuid() != 0:
        return False
    held = re.findall(r"CapEff:\s*(\w+)", Path("/proc/self/status").read_text())[0]
    needed = 0b1_1100_0001  # CAP_SETPCAP, CAP_SETUID, CAP_SETGID, CAP_CHOWN
    uid_map = Path("/proc/self/uid_map")
    # The root of a user namespace has only a few uids, and they belong to others.
    real_root = not uid_map.exists() or uid_map.read_text().split() == ["0", "0", "4294967295"]
    return real_root and int(held, 16) & needed == needed


def _links_to(path: Path) -> Iterator[tuple[Path, str]]:
    for step in (path, *path.parents):
        if step.is_symlink():
            folder, target = step.parent.resolve(), os.readlink(step)
            yield folder / step.name, target
            yield from _links_to(folder / target)


def _around(path: Path, hidden: Path | None) -> Iterator[Path]:
    """`path`, or if `hidden` lies in it, everything else in it."""
    if hidden is None or not hidden.is_relative_to(path):
        yield path
    elif path != hidden:
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from _around(entry, hidden)
