"""Generated automations make the same calls natively and labelled, with a kill at any point."""

import itertools
import os
import random
from collections import defaultdict

import pytest

SEEDS = int(os.environ.get("WCDCOS_SEEDS", 12))
KILLS = 4
REPEATABLE = ("turn_on", "turn_off", "get_echo")
INSTANT = {"milliseconds": 1}


class Generator:
    """Each parallel branch is a lane, with a variable of its own. Every call tells what it sees."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.numbers = itertools.count()
        self.scripts = {}
        self.parallel = 0
        self.races = False
        """Whether timers or slow devices decide the order between lanes."""

    def block(self, lane, depth):
        return [self.step(lane, depth) for _ in range(self.random.randint(1, 3))]

    def step(self, lane, depth):
        kinds = [self.call] * 6 + [self.wait] * 3 + [self.assign, self.ask, self.end]
        nested = [self.branch, self.choose, self.loop, self.loop, self.fork, self.script]
        step = self.random.choice(kinds + nested * min(depth, 2))(lane, depth - 1)
        if self.random.random() < 0.05:
            step["enabled"] = self.random.choice([False, "{{ 1 > 0 }}", "{{ 1 > 2 }}"])
        if self.random.random() < 0.2 and "condition" not in step:
            step["continue_on_error"] = True
        return step

    def data(self, lane):
        seen = (
            f"[{lane} | default(0), repeat | default(0), wait is defined and wait.completed,"
            " trigger.event.data.x if trigger is defined else field]"
        )
        return {"n": next(self.numbers), "lane": lane, "seen": f"{{{{ {seen} }}}}"}

    def test(self, lane):
        of = self.random.choice(
            [f"{lane} | default(0)", "repeat.index if repeat is defined else 1"]
        )
        return f"{{{{ ({of}) % 2 == {self.random.randint(0, 1)} }}}}"

    def call(self, lane, depth):
        action = self.random.choice(["light.turn_on", "notify.say", "light.toggle"])
        slow = self.random.choice([0, 0, 0, 3])
        self.races |= bool(slow and self.parallel)
        return {"action": action, "data": self.data(lane) | {"slow": slow}}

    def ask(self, lane, depth):
        call = {"action": "test.get_echo", "data": self.data(lane), "response_variable": f"r{lane}"}
        return {"sequence": [call, {"variables": {lane: f"{{{{ r{lane}.n }}}}"}}]}

    def assign(self, lane, depth):
        return {"variables": {lane: f"{{{{ {lane} | default(0) + 1 }}}}"}}

    def wait(self, lane, depth):
        self.races |= bool(self.parallel)
        timeout = {"timeout": INSTANT, "continue_on_timeout": self.random.random() < 0.9}
        never = [{"trigger": "state", "entity_id": "sensor.never", "to": "on"}]
        return self.random.choice(
            [
                {"delay": INSTANT},
                {"delay": "{{ 0.001 }}"},
                {"wait_template": self.test(lane)} | timeout,
                {"wait_for_trigger": never} | timeout,
            ]
        )

    def end(self, lane, depth):
        return self.random.choice(
            [
                {"condition": "template", "value_template": self.test(lane)},
                {"condition": "template", "value_template": self.test(lane)},
                {"action": "light.turn_off", "data": self.data(lane), "continue_on_error": True},
                {"action": "light.turn_off", "data": self.data(lane)},
                {"stop": "Enough", "error": self.random.random() < 0.3},
            ]
        )

    def branch(self, lane, depth):
        # The block changes what its test has read, so deciding again would show.
        then = [self.assign(lane, depth), *self.block(lane, depth)]
        return {"if": self.test(lane), "then": then, "else": self.block(lane, depth)}

    def choose(self, lane, depth):
        options = [
            {
                "conditions": self.test(lane),
                "sequence": [self.assign(lane, depth), *self.block(lane, depth)],
            }
            for _ in range(2)
        ]
        return {"choose": options, "default": [self.assign(lane, depth), *self.block(lane, depth)]}

    def loop(self, lane, depth):
        how = self.random.choice(
            [
                {"count": 2},
                {"count": f"{{{{ 1 + {lane} | default(0) % 3 }}}}"},
                {"for_each": ["a", {"b": f"{{{{ {lane} | default(0) }}}}"}]},
                {"while": f"{{{{ repeat.index < 2 + {lane} | default(0) % 2 }}}}"},
                {"until": f"{{{{ repeat.index > {lane} | default(0) % 3 }}}}"},
            ]
        )
        self.races |= bool(self.parallel and how.keys() & {"while", "until"})
        return {"repeat": how | {"sequence": [self.assign(lane, depth), *self.block(lane, depth)]}}

    def fork(self, lane, depth):
        self.races |= bool(self.parallel)
        self.parallel += 1
        branches = [{"sequence": self.block(f"v{next(self.numbers)}", depth)} for _ in range(2)]
        self.parallel -= 1
        return {"parallel": branches}

    def script(self, lane, depth):
        name = f"s{next(self.numbers)}"
        answer = {"variables": {"answer": {"n": f"{{{{ {lane} | default(7) }}}}"}}}
        steps = [*self.block(lane, depth), answer, {"stop": "", "response_variable": "answer"}]
        mode = self.random.choice(["single", "restart", "queued", "parallel"])
        self.scripts[name] = {"sequence": steps, "mode": mode}
        call = {
            "action": f"script.{name}",
            "data": {"field": name},
            "response_variable": f"r{lane}",
        }
        return {"sequence": [call, {"variables": {lane: f"{{{{ r{lane}.n | default(0) }}}}"}}]}


def lanes_of(calls):
    lanes = defaultdict(list)
    for call in calls:
        lanes[call.data["lane"]].append((call.service, dict(call.data)))
    return lanes


def is_as_if_nothing_happened(native, before, after):
    """But for the call in flight: repeated if it only sets a state, and otherwise passed over."""
    made = len(before)
    allowed = [native[made:]]
    if made and before[-1][0] in REPEATABLE:
        allowed.append(native[made - 1 :])
    if made < len(native) and native[made][0] not in REPEATABLE:
        allowed.append(native[made + 1 :])
    return before == native[:made] and after in allowed


@pytest.mark.parametrize("part", range(2))
async def test_generated_automations(home, part):
    for seed in range(part, SEEDS, 2):
        await check(home, seed)


async def check(home, seed):
    generator = Generator(seed)
    actions = [*generator.block("v", 2), {"delay": INSTANT}, *generator.block("v", 3)]

    async def run(kill_at=None):
        points = itertools.count(1)
        home.calls.clear()
        home.at_point = lambda: next(points) == kill_at and home.cut_power()
        await home.go(x=seed)
        await home.finish()
        home.at_point = lambda: None
        return list(home.calls), next(points) - 1

    await home.define(*actions, script=generator.scripts, durable=False)
    native, _ = await run()
    home.label("automation.it")
    labelled, points = await run()
    assert lanes_of(labelled) == lanes_of(native), seed
    if not generator.races:
        assert [call.data for call in labelled] == [call.data for call in native], seed

    # The first point comes before the run is stored.
    for point in generator.random.sample(range(2, points + 1), max(min(KILLS, points - 1), 0)):
        before, _ = await run(kill_at=point)
        home.calls.clear()
        await home.restart()
        await home.finish()
        whole, begun, after = lanes_of(native), lanes_of(before), lanes_of(home.calls)
        for lane in {*whole, *after}:
            assert is_as_if_nothing_happened(whole[lane], begun[lane], after[lane]), (seed, point)
        assert not {*await home.states()} - {"succeeded", "failed"}, (seed, point)
