"""YAML as people type and save it: it gives what they meant, or a message that names the cause."""

import pytest

from wcdcos.yamlfile import DefinitionError, YamlFile


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *((f"a: {it}", it) for it in ("on", "Off", "7:30", "1:30.5", "2026-01-05", "=", "1,5")),
        *((f"a: {it}", it) for it in ("0123", "007", "+4917012345", "x\ty")),
        *((f"a: {it}", it) for it in (0, -3, 0.5, 10)),
        ("a: +1", 1),
        ("a: [yes, No, true]", [True, False, True]),
        ("a: {on: 1, no: 2, 7: 3, 010: 4}", {"on": 1, "no": 2, "7": 3, "010": 4}),
        (
            "a: {ask: Close it?, at: https://a.test/?b}",
            {"ask": "Close it?", "at": "https://a.test/?b"},
        ),
        ("a:\t[b,\tc]\t# a remark\t", ["b", "c"]),
        ("a: |\t\r\n  x\r\n  \ty\r\n", "x\n\ty\n"),
        ("b: &b {c: 1, d: 1}\na: {<<: *b, d: 2}", {"c": 1, "d": 2}),
        ("\ufeffa: é", "é"),
        ("a: é".encode("utf-8-sig"), "é"),
        ("a: é".encode("utf-16"), "é"),
    ],
)
def test_a_value_is_what_was_meant(text, value):
    assert repr(YamlFile("p.yaml", text, {}).data["a"]) == repr(value)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("a:\n\tb: 1", 2, "spaces, not tabs"),
        ("a:\n  b: x\n\t\tc: 1", 3, "spaces, not tabs"),
        ("a:\n    b: 1\n  c: 2", 3, "indentation"),
        ("a: 1\nb:2\nc: 3", 2, 'a ":" and a space'),
        ("a: 1\n\na: 2", 3, '"a" appears twice'),
        ("cron: */5 * * * *", 1, "starts with \\*.* in quotes"),
        ("actions: [*]", 1, "starts with \\*.* in quotes"),
        ("to: @ann", 1, "in quotes"),
        ("message: Note: it rains", 1, "in quotes"),
        ("a: {{ x }} litres", 1, "template in quotes"),
        ("a:\n- {% if x %}", 2, "template in quotes"),
        ('a: "{{ states("sun.sun") }}"', 1, "other quotes"),
        ('a: "C:\\data"', 1, "backslash"),
        ("a: 1\nkey: !secret key", 2, 'under "secrets"'),
        ("a: !include b.yaml", 1, "!include does not work"),
        ("```yaml\na: 1\n```", 1, "Remove the ```"),
        ("a: 1\n---\nb: 2", 2, "one document"),
        ("a:\xa0b\nc: d", 1, "no-break space"),
        ("with:\n\xa0\xa0b: 1", 2, "no-break space"),
        ("a: [1,\nb: 2", 2, "begun on line 1"),
        ("a: é b".encode("latin-1"), None, "Save it as UTF-8.$"),
        ("a: b".encode("utf-16-le"), None, "Save it as UTF-8.$"),
        ("a: b\x1a", None, "U\\+001A"),
        ("a: &a [*a]", None, "nested too deeply"),
    ],
)
def test_a_slip_is_named_with_its_line(text, line, cause):
    with pytest.raises(DefinitionError, match=cause) as caught:
        YamlFile("p.yaml", text, {})
    assert caught.value.details["line"] == line
