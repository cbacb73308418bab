"""Reads a YAML definition, and points at the line of whatever is wrong in it."""

from functools import cache
from pathlib import Path as FilePath
from typing import Any

from .errors import Invalid
from .schema import Mismatch, Path, Schema, conform
from .values import Json, checked_json


class DefinitionError(Invalid):
    """A fault in one of an app's files."""

    def __init__(self, file: str, line: int | None, cause: str, code: str = "invalid_app") -> None:
        place = f"{file}, line {line}" if line else file
        super().__init__(f"{place}: {cause}", code=code, file=file, line=line, cause=cause)


@cache
def _loader_class() -> Any:
    import yaml

    class Loader(yaml.SafeLoader):
        def scan_plain(self) -> Any:
            # PyYAML's own scanner ends the text of `{message: Ready?}` at the question mark.
            # Home Assistant's does not, so it is hidden here. The text is read apart from `peek`.
            peek = self.peek
            vars(self)["peek"] = lambda index=0: peek(index).replace("?", "x")
            try:
                return super().scan_plain()
            finally:
                del vars(self)["peek"]

    return Loader


class YamlFile:
    """A parsed file. `data` is plain JSON: dates and times stay the text that was typed."""

    def __init__(self, name: str, source: bytes | str, schema: Schema) -> None:
        # Imported here, as most workers never read YAML.
        import yaml

        self.name = name
        self._lines: dict[Path, int] = {}
        try:
            loader = _loader_class()(source)
            root = loader.get_single_node()
            if root is not None:
                self._index(root, ())
            data = {} if root is None else loader.construct_document(root)
            checked_json(data, "The file")
            self.data: Json = conform(schema, data)
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            cause = ", ".join(filter(None, (error.context, error.problem)))
            if error.context_mark and mark and error.context_mark.line != mark.line:
                cause += f" (begun on line {error.context_mark.line + 1})"
            raise DefinitionError(name, mark.line + 1 if mark else None, f"{cause}.") from None
        except yaml.YAMLError as error:
            raise DefinitionError(name, None, f"Save it as UTF-8 text: {error}") from None
        except Mismatch as mismatch:
            raise self.error(mismatch.path, mismatch.message) from None
        except DefinitionError:
            raise
        except (ValueError, RecursionError) as error:
            raise DefinitionError(name, None, str(error)) from None

    @classmethod
    def read(cls, folder: FilePath, name: str, schema: Schema) -> YamlFile:
        return cls(name, (folder / name).read_bytes(), schema)

    def line(self, path: Path) -> int:
        """The line of `path`, or of the nearest part around it."""
        while path and path not in self._lines:
            path = path[:-1]
        return self._lines.get(path, 1)

    def error(self, path: Path, cause: str) -> DefinitionError:
        return DefinitionError(self.name, self.line(path), cause)

    def _index(self, node: Any, path: Path) -> None:
        if len(self._lines) > 100_000:
            raise ValueError("The file, with its aliases spelt out, is too large.")
        if node.id == "scalar":
            # YAML 1.1 reads `on` as true and 7:30 as 450, which nobody who writes them means.
            kind = node.tag.rpartition(":")[2]
            word = kind == "bool" and node.value.lower() in ("on", "off")
            if word or kind == "timestamp" or (kind in ("int", "float") and ":" in node.value):
                node.tag = _TEXT
        elif node.id == "sequence":
            for index, item in enumerate(node.value):
                self._lines[*path, index] = item.start_mark.line + 1
                self._index(item, (*path, index))
        else:
            for key, item in node.value:
                line = key.start_mark.line + 1
                if key.id != "scalar":
                    raise DefinitionError(self.name, line, "Put this template or key in quotes.")
                if (*path, key.value) in self._lines:
                    raise DefinitionError(self.name, line, f'"{key.value}" appears twice.')
                if key.value != "<<":
                    key.tag = _TEXT
                self._lines[*path, key.value] = line
                self._index(item, (*path, key.value))


_TEXT = "tag:yaml.org,2002:str"
