"""Finds what templates use, without running them, and refuses the names that do not exist."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from jinja2 import nodes

from ...schema import Mismatch, suggest
from .helpers import states
from .templates import ENVIRONMENT, Template

_LOADS = (nodes.Extends, nodes.Include, nodes.Import, nodes.FromImport)
_OF_ONE_ENTITY = ("states", "is_state", "state_attr", "is_state_attr", "has_value")
_TRANSLATING = ("state_translated", "state_attr_translated")
_APPLYING = ("map", "select", "reject", "selectattr", "rejectattr")
_IMPLICIT = {"loop", "caller", "varargs", "kwargs"}
_ADVICE = {
    "secret": " Write {secret: name} as the whole value of a header.",
    "item": " It exists in a step with for_each.",
    "index": " It exists in a step with for_each.",
}


@dataclass
class Usage:
    variables: set[str] = field(default_factory=set)
    steps: set[str] = field(default_factory=set)
    """Those whose result or error is read."""
    entities: set[str] = field(default_factory=set)
    """Those whose state is read. `*` stands for ids that are known only in a run."""


def usage_of(
    templates: Iterable[Template], variables: Mapping[str, Collection[str] | None]
) -> Usage:
    """`variables` has each variable's fields, or None where they are not known."""
    usage = Usage()
    for template in templates:
        try:
            _examine(template, variables, usage)
        except RecursionError:
            raise Mismatch(template.path, "has a template that is nested too deeply.") from None
    return usage


def _examine(
    template: Template, variables: Mapping[str, Collection[str] | None], usage: Usage
) -> None:
    def known(what: str, name: str, names: Collection[str]) -> None:
        if name not in names:
            hint = (what == "variable" and _ADVICE.get(name)) or suggest(name, names)
            raise Mismatch(template.path, f'names the unknown {what} "{name}".{hint}')

    tree = template.tree
    if any(isinstance(node, _LOADS) for _, node in _edges(tree)):
        raise Mismatch(template.path, "has a template that loads another, which cannot be done.")
    if _jumps_outside_loops(tree):
        raise Mismatch(template.path, "has a bad template: break and continue belong in a loop.")
    for applied in tree.find_all(nodes.Filter):
        known("filter", applied.name, ENVIRONMENT.filters)
    for tested in tree.find_all(nodes.Test):
        known("test", tested.name, ENVIRONMENT.tests)
    # Jinja's own search for free names compiles the template, which works out its constants.
    names = list(tree.find_all(nodes.Name))
    stored = {it.name for it in names if it.ctx != "load"}
    bound = stored | _IMPLICIT | ENVIRONMENT.globals.keys()
    bound |= {macro.name for macro in tree.find_all(nodes.Macro)}
    free = {it.name for it in names if it.ctx == "load" and it.name not in bound - variables.keys()}
    for name in sorted(free):
        known("variable", name, variables)
    usage.variables |= free

    usage.entities.update(_entities_read(tree, states.FUNCTIONS.keys() - stored))
    for parent, node in _edges(tree):
        if not isinstance(node, nodes.Name):
            continue
        part = _part_taken(parent, node)
        if node.name not in free or (parts := variables.get(node.name)) is None:
            continue
        if node.name == "inputs":
            if part is not None and not hasattr(dict, part):
                known("input", part, parts)
        elif part is not None:
            known("step", part, parts)
            usage.steps.add(part)
        elif template.path[0] == "result":
            usage.steps.update(parts)
        else:
            raise Mismatch(template.path, f"must name a step, as in {node.name}.<name>.")


def _edges(parent: nodes.Node) -> Iterator[tuple[nodes.Node, nodes.Node]]:
    for child in parent.iter_child_nodes():
        yield parent, child
        yield from _edges(child)


def _jumps_outside_loops(node: nodes.Node) -> bool:
    inner = (it for it in node.iter_child_nodes() if not isinstance(it, nodes.For))
    return isinstance(node, nodes.Break | nodes.Continue) or any(map(_jumps_outside_loops, inner))


def _part_taken(parent: nodes.Node, variable: nodes.Name) -> str | None:
    """The `b` of `a.b` or `a["b"]`."""
    match parent:
        case nodes.Getattr(attr=name):
            return name
        case nodes.Getitem(node=owner, arg=nodes.Const(value=str(name))) if owner is variable:
            return name
    return None


def _entities_read(node: nodes.Node, readers: Collection[str]) -> Iterator[str]:
    match node:
        case nodes.Getattr(node=nodes.Getattr(node=nodes.Name(name="states"), attr=domain)):
            yield f"{domain}.{node.attr}"
            return
        case nodes.Getattr(node=nodes.Name(name="states")):
            yield f"{node.attr}.*"
            return
        case (
            nodes.Call(node=nodes.Name(name=name), args=[nodes.Const(value=entity_id), *_])
            | nodes.Filter(name=name, node=nodes.Const(value=entity_id))
            | nodes.Test(name=name, node=nodes.Const(value=entity_id))
        ) if name in _OF_ONE_ENTITY + _TRANSLATING:
            yield str(entity_id).lower()
            for argument in node.args:
                yield from _entities_read(argument, readers)
            return
        case nodes.Name(name=name) | nodes.Filter(name=name) | nodes.Test(name=name) if (
            name in readers
        ):
            yield "*"
        case nodes.Filter(name=name, args=args) if name in _APPLYING:
            applied = args[1:2] if name.endswith("attr") else args[:1]
            if any(isinstance(it, nodes.Const) and it.value in readers for it in applied):
                yield "*"
    for child in node.iter_child_nodes():
        yield from _entities_read(child, readers)
