import assert from "node:assert/strict";
import { test } from "node:test";
import { comparison, comparisonIn, TESTS, takesValue } from "../src/builder/forms/comparisons";
import { LOOKS } from "../src/builder/looks";
import { freeName } from "../src/builder/names";
import { linksOf, positionsOf } from "../src/builder/pipeline/graph";
import { fieldsOfItems, referencesFor } from "../src/builder/pipeline/references";
import { Samples } from "../src/builder/pipeline/samples";
import { forget, setTriggers } from "../src/builder/pipeline/starters";
import {
  addSteps,
  connect,
  connectToExit,
  keepMemories,
  place,
  removeSteps,
  renameStep,
} from "../src/builder/pipeline/steps";
import { TABLES } from "../src/builder/tables";
import { read } from "../src/builder/yaml/dialect";
import { edited, written } from "../src/builder/yaml/edit";
import { clashes, merge } from "../src/builder/yaml/merging";
import { exactJson } from "../src/shared/json";

const BY_HAND = `# Runs every morning.
description: >
  Folded over
  two lines.
steps:
    # First this.
    fetch:
        http: https://example.org/    # aligned
        with: { method: GET }
        x_note: 'kept'

    tell:
        after:
        - fetch   # the slow one
        action: notify.notify
        with:
            message: "{{ steps.fetch.body }} in steps.fetch"
            at: 07:30:00
            flag: yes
            chat: 12345678901234567890
`;

test("an edit changes its own line and no other", () => {
  const text = edited(BY_HAND, (edit) => edit.set(["steps", "tell", "action"], "notify.phone"));
  assert.equal(text, BY_HAND.replace("notify.notify", "notify.phone"));
});

test("a changed value keeps its comment", () => {
  const text = edited(BY_HAND, (edit) => edit.set(["steps", "fetch", "http"], "https://a.test/"));
  assert.equal(text, BY_HAND.replace("example.org/    #", "a.test/ #"));
});

test("new keys take the file's indentation and their usual place", () => {
  const text = edited(BY_HAND, (edit) => {
    place(edit, { fetch: { x: 0, y: 20 } });
    edit.set(["inputs", "day"], { default: 1 });
  });
  const expected = BY_HAND.replace("steps:\n", "inputs:\n    day:\n        default: 1\nsteps:\n");
  assert.equal(text, `${expected}layout:\n    fetch: {x: 0, y: 20}\n`);
});

test("values are read as wcdcOS reads them", () => {
  const data = read("a: on\nb: no\nc: 07:30\nd: 2026-01-05\ny: n\n1: 010\np: +4917012345\n");
  assert.deepEqual(data, {
    a: "on",
    b: false,
    c: "07:30",
    d: "2026-01-05",
    y: "n",
    1: "010",
    p: "+4917012345",
  });
});

test("text that a reader could mistake is quoted", () => {
  const words = ["no", "on", "null", "Shut it?", "a: b # c"];
  for (const value of [...words, "07:30", "12", "1e3", "=", "<<", "{{ x }}"]) {
    const text = edited("with: {a: 1}\n", (edit) => edit.set(["with", "b"], value));
    assert.equal(text, `with: {a: 1, b: "${value}"}\n`);
  }
});

test("what PyYAML takes for text is not shown as a number", () => {
  const data = read("text: [1e3, 1.0e3, 08, -.5, .]\nnumbers: [1.0e+3, -0.5, .5, 1_000, 0x1e]\n");
  assert.deepEqual(data.text, ["1e3", "1.0e3", "08", "-.5", "."]);
  assert.deepEqual(data.numbers, [1000, -0.5, 0.5, 1000, 30]);
});

test("tiny and huge numbers are written so that PyYAML takes them for numbers", () => {
  assert.equal(written({ a: [1e-7, -1e21, 1.5e-9] }), "a: [1.0e-7, -1.0e+21, 1.5e-9]\n");
});

test("<< is text as a value and as a key, beside a real merge too", () => {
  const start = "a: &a {b: 1}\nc:\n  <<: *a\n";
  const text = edited(start, (edit) => {
    edit.set(["c", "d"], "<<");
    edit.set(["c", "e"], { "<<": { f: 1 } });
    edit.set(["c", "e", "g"], 2);
  });
  assert.equal(text, `${start}  d: "<<"\n  e:\n    "<<":\n      f: 1\n    g: 2\n`);
});

test("any text comes back as it was typed, whatever it replaces", () => {
  const parts = ["<<", " ", "\n", "\t", "-", "?", ": ", " #", "'", '"', "1", "word"];
  const files = ["x", "'x'", '"x"', "|\n        x", ">-\n        x"].map(
    (it) => `m:\n    a: ${it}\n`,
  );
  for (const file of [...files, "m: {a: x}\n"]) {
    for (const value of parts.flatMap((first) => parts.map((it) => `${first}${it}z`))) {
      const text = edited(file, (edit) => edit.set(["m"], { a: value, [value]: [value] }));
      assert.deepEqual(read(text), { m: { a: value, [value]: [value] } }, text);
    }
  }
});

test("typed JSON is refused where a number would change", () => {
  assert.deepEqual(exactJson('{"a": [9007199254740991, 0.1]}'), { a: [2 ** 53 - 1, 0.1] });
  for (const text of ['{"chat": 12345678901234567890}', "[1e999]"]) {
    assert.throws(() => exactJson(text), /too large/);
  }
});

test("line breaks are written so that PyYAML reads them back", () => {
  const set = (value) => edited('a: "old"\n', (edit) => edit.set(["a"], value));
  assert.equal(set("one\ntwo"), "a: |-\n  one\n  two\n");
  assert.equal(set("one\u2028two"), 'a: "one\\u2028two"\n');
});

test("renaming a step follows it into templates and after, but not into plain words", () => {
  const text = edited(BY_HAND, (edit) => renameStep(edit, "fetch", "load"));
  const steps = read(text).steps;
  assert.deepEqual(Object.keys(steps), ["load", "tell"]);
  assert.deepEqual(steps.tell.after, ["load"]);
  assert.equal(steps.tell.with.message, "{{ steps.load.body }} in steps.fetch");
  assert.match(text, /# First this.\n {4}load:/);
  assert.match(text, /- load +# the slow one/);
});

const SHARED = `steps:
  one: &base
    action: light.turn_on
    with: &light {entity_id: light.a}
  two:
    <<: *base
  three:
    action: light.turn_off
    with: *light
`;

test("editing through an alias or a merge leaves the original alone", () => {
  const { steps } = read(
    edited(SHARED, (edit) => {
      edit.set(["steps", "two", "with", "brightness"], 5);
      edit.set(["steps", "three", "with", "entity_id"], "light.b");
    }),
  );
  assert.deepEqual(steps.one.with, { entity_id: "light.a" });
  assert.deepEqual(steps.two.with, { entity_id: "light.a", brightness: 5 });
  assert.deepEqual(steps.three.with, { entity_id: "light.b" });
});

test("removing a step with anchors keeps what the others took from it", () => {
  const { one: _, ...others } = read(SHARED).steps;
  assert.deepEqual(read(edited(SHARED, (edit) => removeSteps(edit, ["one"]))).steps, others);
});

test("connecting and removing keep after in step", () => {
  const start = "steps:\n  a: {value: 1}\n  b: {value: 2}\n  c: {value: 3}\n";
  const joined = edited(start, (edit) => {
    connect(edit, "a", "c");
    connect(edit, "b", "c");
  });
  assert.equal(joined, start.replace("value: 3", "value: 3, after: [a, b]"));
  const left = edited(joined, (edit) => removeSteps(edit, ["a", "b"]));
  assert.equal(left, "steps:\n  c: {value: 3}\n");
});

test("copies get free names and refer to each other", () => {
  const { steps } = read(BY_HAND);
  const after = read(edited(BY_HAND, (edit) => addSteps(edit, steps))).steps;
  assert.equal(after.tell_2.after, "fetch_2");
  assert.equal(after.tell_2.with.message, "{{ steps.fetch_2.body }} in steps.fetch");
  assert.deepEqual(after.tell, steps.tell);
});

test("links come from after and from templates, and no two nodes share a spot", () => {
  const data = read(`
    steps:
      a: {value: "{{ 'steps.c' }}"}
      b: {value: "{% if errors['a'] %}x{% endif %}"}
      c: {value: 1, after: a}
    layout: {a: {x: 0, y: 0}}`);
  const links = linksOf(data).map((it) => `${it.from} ${it.kind} ${it.to}`);
  assert.deepEqual(links, ["_start start a", "a reads b", "a after c"]);
  assert.equal(new Set(Object.values(positionsOf(data)).map((it) => `${it.x},${it.y}`)).size, 4);
});

test("a step is offered inputs, items and results, but nothing that comes after it", () => {
  const data = read(`
    inputs: {day: }
    steps:
      list: {value: [{"full name": Ann}]}
      each: {value: 1, for_each: "{{ steps.list }}"}
      last: {value: 2, after: each}`);
  assert.deepEqual(
    referencesFor(data, "each", new Samples(data)).map((it) => it.expression),
    [
      "item",
      'item["full name"]',
      "index",
      "inputs.day",
      "steps.list",
      "steps.list[0]",
      'steps.list[0]["full name"]',
    ],
  );
});

const MANIFEST = `exports: {mine: {assist: true}}
triggers:
  - {run: mine, trigger: sun, event: sunset, key: once} # evening
  - {run: other, channel: news}
schedules:
  - {run: mine, cron: "0 7 * * *"}
`;

test("an edited trigger keeps its options and its comment", () => {
  const triggers = [{ trigger: "sun", event: "sunrise" }];
  const text = edited(MANIFEST, (edit) => setTriggers(edit, "mine", triggers));
  assert.equal(text, MANIFEST.replace("sunset", "sunrise"));
});

test("a deleted pipeline is taken out of app.yaml", () => {
  const text = edited(MANIFEST, (edit) => forget(edit, "mine"));
  assert.equal(text, "triggers:\n  - {run: other, channel: news}\n");
});

test("changes merge, and where they touch the same lines both are shown and one is chosen", () => {
  assert.equal(merge("A\nb\nc\n", "a\nb\nc\n", "a\nb\nC\n", "mine"), "A\nb\nC\n");
  const texts = ["A\nb\nc\n", "a\nb\nc\n", "x\nb\nC\n"];
  assert.deepEqual(clashes(...texts), [{ mine: "A", theirs: "x" }]);
  assert.equal(merge(...texts, "mine"), "A\nb\nC\n");
  assert.equal(merge(...texts, "theirs"), "x\nb\nC\n");
});

const COMMENTED = {
  a: "  # About a.\n  a:\n    value: 1   # one\n    # Inside a.\n",
  b: "  # About b,\n  #\n  # at length.\n  b:\n    with:\n      x:\n",
  c: "  # About c.\n  c:\n    with:\n      list:\n      - x\n",
  d: "  # About d.\n  d: { value:  4 }   # four\n",
  e: "  # About e.\n  e:\n    value: |\n      text\n",
  f: "  # About f.\n  f:\n      value:   [1,\n         2]\n",
  g: "  g:   {value: 7}     # seven\n",
};
const fileOf = (steps) => `# Top.\nsteps:   # all\n${steps.join("")}\n\n# End.\nresult:   1\n`;

test("a deleted step takes its own comments and no others", () => {
  for (const name of Object.keys(COMMENTED)) {
    const { [name]: _, ...others } = COMMENTED;
    const text = edited(fileOf(Object.values(COMMENTED)), (edit) => removeSteps(edit, [name]));
    assert.equal(text, fileOf(Object.values(others)));
  }
});

test("adding a step or a key leaves every other line as it was typed", () => {
  for (const [name, last] of Object.entries(COMMENTED)) {
    const start = fileOf([COMMENTED.g.replace("g:", "z:"), last]);
    const text = edited(start, (edit) => {
      addSteps(edit, { added: { value: 1, after: name } });
      place(edit, { added: { x: 0, y: 0 } });
    });
    const added = `  added:\n    value: 1\n    after: ${name}\n`;
    assert.equal(text.replace(added, ""), `${start}layout:\n  added: {x: 0, y: 0}\n`);
  }
  const start = fileOf(Object.values(COMMENTED));
  const text = edited(start, (edit) => connect(edit, "a", "f"));
  assert.equal(text, start.replace("2]\n", "2]\n      after: a\n"));
});

test("every kind of step has a look, and no look names what the loader does not know", () => {
  assert.deepEqual(Object.keys(LOOKS).sort(), Object.keys(TABLES.step).sort());
  for (const [key, { arguments: own, group }] of Object.entries(LOOKS)) {
    const kinds = Object.keys(LOOKS).filter((it) => LOOKS[it].arguments === own);
    const known = kinds.flatMap((it) => Object.keys(TABLES.step[it].arguments));
    for (const name of Object.keys(own ?? {}))
      assert.ok(known.includes(name), `${key} ${group} ${name}`);
  }
});

test("a comparison is read back as it was made", () => {
  for (const test of TESTS) {
    const words = /below|above|at /.test(test) ? [] : ["on", 'say "}} \\ é'];
    for (const right of takesValue(test) ? [404, -0.5, "{{ inputs.n }}", ...words] : [undefined]) {
      const parts = { left: 'steps.a["x y"][0].b', test, right };
      assert.deepEqual(comparisonIn(comparison(parts)), parts);
    }
  }
  assert.equal(comparison({ left: "item", test: "is below", right: "soon" }), "");
  assert.equal(comparisonIn("{{ a or b }}"), undefined);
});

test("else is a way like after, when steps are renamed, copied and removed", () => {
  const start = "steps:\n  c: {condition: true}\n  n: {value: 1, else: c}\n";
  assert.deepEqual(linksOf(read(start))[1], { from: "c", to: "n", kind: "else", exit: 0.75 });
  const after = (change) => read(edited(start, change)).steps;
  assert.equal(after((edit) => renameStep(edit, "c", "d")).n.else, "d");
  assert.equal(after((edit) => addSteps(edit, read(start).steps)).n_2.else, "c_2");
  assert.deepEqual(
    after((edit) => removeSteps(edit, ["c"])),
    { n: { value: 1 } },
  );
});

test("a renamed step keeps its memory, and neither a copy nor a namesake shares it", () => {
  const text = edited("steps:\n  new: {only_new: [1]}\n", (edit) => {
    keepMemories(edit, "feed", "new");
    renameStep(edit, "new", "fresh");
    addSteps(edit, { fresh: edit.get(["steps", "fresh"]), new: { only_new: [2] } });
  });
  const memories = Object.entries(read(text).steps).map(([name, it]) => [name, it.with?.memory]);
  assert.deepEqual(memories, [
    ["fresh", "feed.new"],
    ["fresh_2", undefined],
    ["new_2", undefined],
  ]);
});

test("the fields of items and of a trigger are known before any run", () => {
  const data = read(`
    steps:
      items: {parse: x, with: {format: feed}}
      new: {only_new: "{{ steps.items }}"}`);
  const samples = new Samples(data, undefined, [{ trigger: "state", entity_id: ["light.a"] }]);
  assert.ok(fieldsOfItems(samples.of("{{ steps.new }}")).includes("link"));
  const offered = referencesFor(data, "new", samples).map((it) => it.expression);
  assert.ok(offered.includes("trigger.to_state.state"));
});

test("a name keeps its leading digits", () => {
  assert.equal(freeName("3d_printer_done", []), "the_3d_printer_done");
  assert.equal(freeName("3d_printer_done", [], ""), "3dprinterdone");
});

test("what followed a removed step stays in its branch", () => {
  const start =
    "steps:\n  c: {condition: true}\n  n: {value: 1, else: c}\n  m: {value: 2, after: n}\n";
  const { m } = read(edited(start, (edit) => removeSteps(edit, ["n"]))).steps;
  assert.deepEqual(m, { value: 2, else: "c" });
});

test("a step that is wired to an exit no longer runs by a way around the condition", () => {
  const start = `steps:
  a: {value: 1}
  c: {condition: true, after: a}
  other: {value: 2}
  n: {value: 3, after: [a, other]}
`;
  const { n } = read(edited(start, (edit) => connectToExit(edit, "c", "n", "else"))).steps;
  assert.deepEqual(n, { value: 3, after: ["other"], else: "c" });
});
