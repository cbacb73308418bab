import shutil

import pytest

from wcdcos import Error, Invalid
from wcdcos.testing.integration import kernel_module

MANIFEST = "api: 1\nname: app\n"
MAIN = "from wcdcos import function\n@function\nasync def hello(ctx):\n    return {!r}\n"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"app.yaml": MANIFEST + "exports: [\n"}, "app.yaml, line 4"),
        ({"app.yaml": MANIFEST + "\tnetwork: true\n"}, "app.yaml, line 3"),
        ({"app.yaml": MANIFEST + "netwrok: true\n"}, 'line 3: .*Did you mean "network"'),
        ({"app.yaml": MANIFEST + "permissions:\n  app:\n  - documents.reed"}, "line 5: .*one of"),
        ({"app.yaml": MANIFEST + "exports:\n  helo: {}"}, 'line 4: .*Did you mean "hello"'),
        ({"app.yaml": MANIFEST + "exports:\n  go: {}"}, "line 4: .*marked with @function"),
        ({"app.yaml": MANIFEST + "network: true\nnetwork: false"}, "line 4: .*twice"),
        ({"app.yaml": MANIFEST + "secrets: [pin]\nsettings: {pin: {}}"}, "line 4: .*a secret"),
        (
            {"app.yaml": MANIFEST + "triggers: [{run: hello, trigger: {trigger: sun}}]"},
            "line 3: .*with its keys beside run",
        ),
        ({"app.yaml": "api: 2\nname: app"}, 'line 1: "api" must be one of 1'),
        ({"app.yaml": "api: 1\nname: other"}, "line 2: The name must be that of the folder"),
        ({"app.yaml": "- a list"}, "must be a mapping"),
        ({"main.py": "x = 1\ndef broken(:\n"}, "main.py, line 2: SyntaxError"),
        ({"main.py": "x = 1\nimport nowhere\n"}, 'line 2: ModuleNotFoundError.*"requirements"'),
        ({"main.py": "raise SystemExit"}, "main.py, line 1: SystemExit"),
        ({"lib/later.py": "x = 1\n\nif x\n"}, "lib/later.py, line 3: SyntaxError"),
        ({"main.py": MAIN.format(1).replace("async ", "")}, 'line 2: .*"async def"'),
        ({"main.py": MAIN.format(1).replace("ctx", "n: int = 1")}, 'line 2: .*take "ctx"'),
        ({"main.py": MAIN.format(1) + "    ctx.action('lock.lock')"}, 'line 5: .*without "await"'),
        ({"main.py": MAIN.format(1) + "    ctx.app.collection('a').put('b', {})"}, "line 5: .*put"),
        ({"main.py": MAIN.format(1) + "    hello()"}, r"line 5: .*ctx.submit\(hello"),
        ({"lib.py": "async def a(c: Context):\n  c.process.files.delete('b')"}, "lib.py, line 2"),
    ],
)
async def test_a_broken_change_names_its_place_and_the_old_version_runs_on(system, files, message):
    good = {"app.yaml": MANIFEST, "main.py": MAIN.format("old")}
    await system.install("app", good)
    with pytest.raises(Invalid, match=message):
        await system.install("app", good | files)
    await system.restart()
    assert await system.run("app.hello") == "old"
    assert "app" in system.kernel.problems

    await system.install("app", good | {"main.py": MAIN.format("new")})
    assert await system.run("app.hello") == "new"


async def test_statements_that_need_no_await_load(system, install):
    await install("""
        @function
        async def main(ctx, later: Later) -> int:
            ctx.log("started")
            ctx.progress(1, 2)
            ctx.settings.update(a=1)
            async with ctx.app.batch() as batch:
                batch.put("a", "b", {})
            await apply(ctx, print)
            return later

        async def apply(ctx: Context, main):
            main()

        type Later = int
    """)
    assert await system.run("app.main", later="3") == 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("await other(ctx)", 'Leave "ctx" out of other'),
        ("await other(1)", "only describes a job"),
        ("await ctx.submit(other())", r"other\(\): missing a required argument: 'n'"),
    ],
)
async def test_a_wrong_call_of_a_function_names_it(system, install, call, message):
    await install(
        f"@function\nasync def other(ctx, n): pass\n@function\nasync def main(ctx): {call}"
    )
    with pytest.raises(Error, match=message):
        await system.run("app.main")


async def test_an_app_that_never_loaded_refuses_jobs_with_the_cause(system):
    with pytest.raises(Invalid):
        await system.install("app", {"app.yaml": MANIFEST, "main.py": "1 / 0"})
    with pytest.raises(Error, match=r"main\.py, line 1: ZeroDivisionError"):
        await system.submit("app.hello")


@pytest.mark.parametrize("statement", ["from helpers import WORD", "from .helpers import WORD"])
async def test_apps_import_their_own_modules_whatever_they_are_called(system, statement):
    for name in ("json", "calendar"):
        main = f"import json\n{statement}\n" + MAIN.replace("{!r}", "json.dumps(WORD)")
        files = {"app.yaml": f"api: 1\nname: {name}", "helpers.py": f"WORD = {name!r}"}
        await system.install(name, files | {"main.py": main})
    assert [await system.run(f"{it}.hello") for it in ("json", "calendar")] == [
        '"json"',
        '"calendar"',
    ]


async def test_jobs_of_a_removed_app_wait_for_its_return(system):
    files = {"app.yaml": MANIFEST, "main.py": MAIN.format("back")}
    await system.install("app", files)
    job = await system.submit("app.hello", delay=1)
    shutil.rmtree(system.folder / "apps" / "app")
    await system.restart(seconds=1)
    assert (await system.job(job))["waiting_for"][0]["kind"] == "app"

    await system.install("app", files)
    assert await system.result(job) == "back"


async def test_a_copy_that_a_power_cut_emptied_is_made_again(system):
    await system.install("app", {"app.yaml": MANIFEST, "main.py": MAIN.format("whole")})
    [copy] = system.folder.glob("versions/app/*/main.py")
    copy.write_text("")
    await system.restart()
    assert await system.run("app.hello") == "whole"


async def test_a_link_out_of_the_app_is_refused(system, tmp_path):
    await system.install("app", {"app.yaml": MANIFEST, "main.py": MAIN.format("x")})
    (tmp_path / "secrets.yaml").write_text("key: value")
    (system.folder / "apps/app/notes.txt").symlink_to(tmp_path / "secrets.yaml")
    await system.kernel.reload()
    assert "outside the app" in system.kernel.problems["app"].message
    assert not list(system.folder.glob("versions/**/notes.txt"))


async def test_a_signature_and_docstring_describe_the_form(system, install):
    await install('''
        from typing import Literal

        @function
        async def water(ctx, bed: Literal["north", "south"], minutes: int = 5):
            """Water a bed.

            Args:
                bed: Which bed,
                    by its side.
            """
    ''')
    described = system.kernel.apps["app"].functions["water"]
    assert described["description"] == "Water a bed."
    assert described["parameters"]["required"] == ["bed"]
    assert described["parameters"]["properties"] == {
        "bed": {
            "type": "string",
            "enum": ["north", "south"],
            "description": "Which bed, by its side.",
        },
        "minutes": {"type": "integer", "default": 5},
    }


async def test_a_reload_leaves_the_workers_of_unchanged_apps_alone(system, app):
    await app("")
    job = await system.submit("app.work", {"what": "x", "seconds": 10})
    await app("", name="other")
    await system.clock.advance(10)
    assert [it["outcome"] for it in (await system.job(job))["processes"]] == ["succeeded"]


@pytest.mark.parametrize("name", ["app.yml", "App.yaml", "app.yaml.txt"])
async def test_a_misnamed_manifest_is_pointed_out(system, name):
    with pytest.raises(Invalid, match=f'missing. Rename "{name}"'):
        await system.install("app", {name: MANIFEST})


async def test_folders_that_other_programs_leave_are_no_apps(system):
    for name in ("__MACOSX", "@eaDir"):
        (system.folder / "apps" / name).mkdir(parents=True)
    await system.kernel.reload()
    assert not system.kernel.problems


async def test_late_news_of_a_save_ends_no_pause_but_an_edit_does(system, install, monkeypatch):
    await install("@function\nasync def go(ctx): ...")
    crashes = kernel_module("process.workers.crashes")
    paused = kernel_module().Problem(crashes.KEEPS_CRASHING, "It crashed.", blocks=True)
    snapshots = kernel_module("apps.snapshots")
    take = snapshots.take

    def pause_meanwhile(*folders):
        system.kernel.run(lambda state: crashes.set_problem(state, "app", paused))
        return take(*folders)

    with monkeypatch.context() as patch:
        patch.setattr(snapshots, "take", pause_meanwhile)
        await system.kernel.reload(["app"], resume=False)
    assert system.kernel.problems == {"app": paused}
    (system.kernel.root / "apps/app/notes.py").write_text("")
    await system.kernel.reload(["app"], resume=False)
    assert system.kernel.problems == {}
