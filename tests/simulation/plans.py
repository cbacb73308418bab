"""Random job graphs, and the simple model of what each must come to."""

import itertools


class Planned(Exception):
    pass


class OneOf(list):
    """Equal to each of its items."""

    def __eq__(self, other):
        return other in self


class Planner:
    def __init__(self, random):
        self.random = random
        self.plans = {}
        self._numbers = itertools.count()

    def _name(self):
        return f"n{next(self._numbers)}"

    def plan(self, depth=0):
        steps = self._steps(depth)
        for kind, chance in (("stumble", 0.2), ("fail", 0.1)):
            if self.random.random() < chance:
                steps.insert(self.random.randint(0, len(steps)), [kind, self._name()])
        plan = {"name": self._name(), "steps": steps}
        self.plans[plan["name"]] = plan
        return plan

    def _steps(self, depth, stumbles=False):
        steps = [self._step(depth) for _ in range(self.random.randint(1, 3))]
        if stumbles:
            steps.insert(self.random.randint(0, len(steps)), ["stumble", self._name()])
        return steps

    def _step(self, depth):
        random = self.random
        kinds = ["count", "count", "insert", "act", "step", "sleep", "file", "echo", "silence"]
        kind = random.choice(kinds + ["branches", "guard", "children", "children"] * (depth < 2))
        several = range(random.randint(1, 3))
        stumbler = random.randrange(6)
        details = {
            "act": lambda: [random.random() < 0.5],
            "sleep": lambda: [random.choice([0, 1, 20, 100, 5000])],
            "branches": lambda: [
                [self._steps(depth + 1, stumbles=index == stumbler) for index in several],
                random.choice(["gather", "in turn", "group"]),
            ],
            "silence": lambda: [random.choice([1, 100])],
            "guard": lambda: [self._steps(depth + 1), random.choice([0, 20, 700])],
            "children": lambda: [
                [self.plan(depth + 1) for _ in several],
                random.choice(["all", "chain", "race", "any"]),
            ],
        }
        return [kind, self._name(), *details.get(kind, list)()]


def outcome_of(plan, ended):
    """Its result, or `Planned`. `ended` has the outcome that each child really had."""
    return _results(plan["steps"], ended)


def _results(steps, ended):
    return [_result(ended, *step) for step in steps]


def _result(ended, kind, name, *details):
    if kind == "fail":
        raise Planned
    if kind == "branches":
        return [_results(steps, ended) for steps in details[0]]
    if kind == "guard":
        return _results(details[0], ended)
    if kind == "children":
        outcomes = [ended[plan["name"]] for plan in details[0]]
        if details[1] == "any":
            return [OneOf([it for it in outcomes if isinstance(it, list)] or outcomes[:1])]
        return [OneOf(outcomes)] if details[1] == "race" else outcomes
    if kind == "silence":
        return "silent"
    answers = {"count": 1, "insert": 1, "step": f"drawn {name}", "file": "first", "echo": name}
    return answers.get(kind)


def own_steps(steps, groups=True):
    """Every step of a plan, without those of its children, or on request of its task groups."""
    for step in steps:
        yield step
        if step[0] == "guard":
            yield from own_steps(step[2], groups)
        elif step[0] == "branches" and (groups or step[3] != "group"):
            for branch in step[2]:
                yield from own_steps(branch, groups)
