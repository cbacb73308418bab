import assert from "node:assert/strict";
import { test } from "node:test";
import { linksOf, positionsOf } from "../src/builder/pipeline/graph";
import { referencesFor } from "../src/builder/pipeline/references";
import { forget, setTriggers } from "../src/builder/pipeline/starters";
import { addSteps, connect, place, removeSteps, renameStep } from "../src/builder/pipeline/steps";
import { read } from "../src/builder/yaml/dialect";
import { edited, written } from "../src/builder/yaml/edit";
import { merge } from "../src/builder/yaml/merging";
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
    referencesFor(data, "each", undefined, false).map((it) => it.expression),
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

test("changes merge unless they touch the same lines", () => {
  assert.equal(merge("A\nb\nc\n", "a\nb\nc\n", "a\nb\nC\n"), "A\nb\nC\n");
  assert.equal(merge("A\nb\n", "a\nb\n", "x\nb\n"), undefined);
});
