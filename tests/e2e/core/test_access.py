"""Users, groups, the audit log, files and secrets."""

import json
import random

import pytest

from wcdcos_tools.harness import Client, wait_until

BANK = {
    "app.yaml": """
        api: 1
        name: bank
        secrets: [token, pin, password]
        settings:
          days: {name: Days back, description: "[How far](http://x)", default: 30}
          mode: {selector: {select: {options: [calm, eager]}}}
        permissions: {app: [documents.*]}
        exports: {total: {}, fingerprint: {}, leak: {}, show: {}}
    """,
    "main.py": """
        from wcdcos import function

        @function
        async def total(ctx):
            return 42

        @function
        async def fingerprint(ctx, name: str):
            return list(await ctx.secret(name))

        @function
        async def show(ctx):
            return dict(ctx.settings)

        @function
        async def leak(ctx, fail: bool):
            secrets = [await ctx.secret("token"), await ctx.secret("password")]
            ctx.log(*secrets)
            print(*secrets)
            await ctx.step(lambda: secrets)
            await ctx.app.collection("notes").put("n", {"iban": "DE02 1203"})
            try:
                await ctx.app.collection("notes").put("n", {"text": secrets})
            except ValueError as error:
                print(error)
            if fail:
                raise ValueError(f"refused {secrets}")
            return secrets
    """,
}
TOKEN, PASSWORD = "tok-5f2b9c1d7e", "pass-8a3e6d0c4b"
SECRETS = f"wcdcos_bank_token: {TOKEN}\nwcdcos_bank_pin: 0123\nwcdcos_bank_other: not-declared\n"
HA_OPTIONS = {
    "apps": {"bank": BANK},
    "files": {"secrets.yaml": SECRETS},
    "configuration": """
        diagnostics:
        system_health:
        logger: {logs: {custom_components.wcdcos: debug}}
        automation:
          triggers: {trigger: event, event_type: go}
          actions: {action: wcdcos.run_bank_total}
    """,
}


@pytest.fixture(scope="module")
def ann(ha):
    return ha.add_user("ann")


@pytest.fixture
def entry_id(ha):
    return ha.command("config_entries/get", domain="wcdcos")[0]["entry_id"]


def upload(client, name, content):
    return client.request("POST", "/api/file_upload", files={"file": (name, content)}).json()[
        "file_id"
    ]


def test_a_denial_names_the_grant_which_a_group_then_gives(ha, ann, ask, refused):
    denial = refused("run_bank_total", ann)
    assert "Permission denied" in denial and "capability: run, target: bank.total" in denial
    grant = {"group": "family", "capability": "run", "target": "bank.total"}
    ha.call("wcdcos.create_group", {"group": "family"})
    ha.call("wcdcos.add_group_member", {"group": "family", "user": "Ann"})
    ha.call("wcdcos.grant", grant)
    assert ask("get_groups")["groups"][-1]["members"] == [ann.user_id]
    job = ask("run_bank_total", ann)
    assert job["result"] == 42
    others = ask("run_bank_total")["job_id"]
    assert [it["job_id"] for it in ask("get_jobs", ann)["jobs"]] == [job["job_id"]]
    assert "jobs.read" in refused("get_job", ann, job_id=others)

    for undo, data in (
        ("revoke", grant),
        ("remove_group_member", {"group": "family", "user": ann.user_id}),
        ("delete_group", {"group": "family"}),
    ):
        ha.call("wcdcos.add_group_member", {"group": "family", "user": "ann"})
        ha.call("wcdcos.grant", grant)
        ha.call(f"wcdcos.{undo}", data)
        assert "Permission denied" in refused("run_bank_total", ann)


def test_administration_is_for_administrators(ann, refused):
    for action, data in {
        "reload": {},
        "create_group": {"group": "mine"},
        "add_group_member": {"group": "mine", "user": "nobody"},
        "grant": {"group": "users", "capability": "run"},
    }.items():
        assert "Only an administrator" in refused(action, ann, response=False, **data)
    assert "audit.read" in refused("get_audit", ann)
    assert 'no user "bob"' in refused("add_group_member", response=False, group="g", user="bob")


def test_an_automation_acts_as_automations_whoever_set_it_off(ha, ask):
    ha.command("fire_event", event_type="go")
    wait_until(lambda: "automations" in [job["caller"] for job in ask("get_jobs")["jobs"]])


def test_the_audit_log_is_filtered(ann, ask, refused):
    def syscalls(**filters):
        return [entry["syscall"] for entry in ask("get_audit", **filters)["entries"]]

    refused("put_document", ann, collection="mine", id="a", data={})
    refused("get_document", ann, scope="app:bank", collection="notes", id="n")
    since = ask("get_audit", limit=2)["entries"][1]["at"]
    job = ask("run_bank_fingerprint", name="token")["job_id"]
    assert syscalls(user="ann", since=since) == ["documents.get", "documents.put"]
    assert syscalls(outcome="denied", scope="app:bank", since=since) == ["documents.get"]
    assert syscalls(job_id=job) == ["secrets.read", "jobs.submit"]
    assert syscalls(who="app:bank", app="bank", since=since) == ["secrets.read"]
    assert syscalls(until="2020-01-01") == []


def test_an_upload_comes_back_whole_and_replaces_no_file_by_accident(ha, ask):
    content = random.Random(1).randbytes(1_300_000)
    place = {"scope": "app:bank", "folder": "in"}
    stored = [
        ask("upload_file", **place, file=upload(ha, "März.csv", it))["path"]
        for it in (content, b"")
    ]
    assert stored == ["in/März.csv", "in/März (2).csv"]
    assert [it["size"] for it in ask("get_files", **place)["files"]] == [0, len(content)]
    downloads = [ha.request("GET", f"/api/wcdcos/files/app:bank/{path}") for path in stored]
    assert [(it.status_code, it.content) for it in downloads] == [(200, content), (200, b"")]
    assert ask("delete_file", scope="app:bank", path=stored[0]) == {"deleted": True}
    assert ha.request("GET", f"/api/wcdcos/files/app:bank/{stored[0]}").status_code == 404


def test_a_download_needs_a_right_and_is_never_a_page(ha, ann, ask, refused):
    file = upload(ann, "page.html", b"<script>alert(1)</script>")
    assert "files.write" in refused("upload_file", ann, scope="app:bank", file=file)
    ask("upload_file", scope="app:bank", file=file, path="page.html")
    assert "upload is gone" in refused("upload_file", file=file)
    assert "out of its scope" in refused("upload_file", file=upload(ha, "a", b"a"), folder="..")
    (ha.config / "wcdcos/files/bank/link").symlink_to(ha.config / "secrets.yaml")
    url, stranger = "/api/wcdcos/files/app:bank/page.html", Client(ha.url)

    assert stranger.request("GET", url).status_code == 401
    assert ann.request("GET", url).status_code == 403
    assert ha.request("GET", "/api/wcdcos/files/app:bank/link").status_code == 403
    page = stranger.request("GET", ha.command("auth/sign_path", path=url)["path"])
    assert page.content == b"<script>alert(1)</script>"
    assert page.headers["Content-Type"] == "application/octet-stream"
    assert page.headers["Content-Disposition"] == "attachment; filename*=UTF-8''page.html"
    assert page.headers["X-Content-Type-Options"] == "nosniff"


def test_secrets_come_from_secrets_yaml_as_typed_and_follow_it(ha, ask, refused):
    def pin():
        return "".join(ask("run_bank_fingerprint", name="pin")["result"])

    assert pin() == "0123"
    assert "add other under secrets" in refused("run_bank_fingerprint", name="other")
    ha.write_files({"secrets.yaml": SECRETS + "half: [saved"})
    ask("reload")
    assert pin() == "0123"
    ha.write_files({"secrets.yaml": SECRETS.replace("0123", "'4567'")})
    wait_until(lambda: pin() == "4567")


def test_a_missing_secret_is_asked_for_in_a_repair(ask, refused, repair, fix):
    assert repair("secrets:bank")["translation_placeholders"]["secrets"] == "password"
    assert "is not set" in refused("run_bank_fingerprint", name="password")
    assert fix("secrets:bank", value=PASSWORD)["type"] == "create_entry"
    assert repair("secrets:bank") is None
    assert "".join(ask("run_bank_fingerprint", name="password")["result"]) == PASSWORD


def test_a_secret_is_in_no_file_log_or_response(ha, ask, refused, repair, fix, entry_id):
    if repair("secrets:bank"):
        fix("secrets:bank", value=PASSWORD)
    said = [refused("run_bank_leak", fail=fail) for fail in (False, True)]
    said += [ask("get_job", job_id=job["job_id"]) for job in ask("get_jobs")["jobs"]]
    said += [ask("get_documents", scope="app:bank", collection="notes"), ask("get_audit")]
    diagnostics = ha.rest("GET", f"/api/diagnostics/config_entry/{entry_id}")["data"]
    assert 'holds the secret "token"' in said[0]
    assert "[redacted]" in said[1]
    assert "DE02" not in json.dumps(diagnostics)
    assert diagnostics["sandbox"] in ("namespaces", "landlock")
    assert diagnostics["jobs"]["succeeded"] and "hit_rate" in diagnostics["caches"]["kernel_cache"]

    homes = {"secrets.yaml", "core.config_entries"}
    files = [it for it in ha.config.rglob("*") if it.is_file() and it.name not in homes]
    files = [it for it in files if not it.is_symlink() and not it.name.startswith("tmp")]
    for secret in (TOKEN, PASSWORD):
        assert secret not in json.dumps([said, diagnostics, ha.issues()]) + ha.log()
        assert not [file for file in files if secret.encode() in file.read_bytes()]


def test_the_form_changes_settings_and_secrets_without_a_restart(ha, ask, repair, entry_id):
    def fill(**answers):
        flows = "/api/config/config_entries/options/flow"
        flow = f"{flows}/{ha.rest('POST', flows, {'handler': entry_id})['flow_id']}"
        form = ha.rest("POST", flow, {"app": "bank"})
        done = ha.rest("POST", flow, answers)
        assert PASSWORD not in json.dumps([form, done])
        return form

    form = fill(days=7, mode="eager", token="typed-in-the-form", password=PASSWORD)
    assert "` Days back: [How far](http://x) `" in form["description_placeholders"]["notes"]
    assert json.dumps(ask("run_bank_show")["result"]) == '{"days": 7, "mode": "eager"}'
    assert "".join(ask("run_bank_fingerprint", name="token")["result"]) == "typed-in-the-form"

    fill(**{"forget-secrets": ["token"]})
    assert ask("run_bank_show")["result"] == {"days": 30, "mode": None}
    assert "".join(ask("run_bank_fingerprint", name="token")["result"]) == TOKEN
    assert repair("secrets:bank") is None


def test_system_health_has_our_figures(ha):
    info = ha.subscribe("system_health/info").next()["data"]["wcdcos"]["info"]
    assert (info["running"], info["apps_with_problems"]) == (True, 0)
    assert info["sandbox"] in ("namespaces", "landlock")
