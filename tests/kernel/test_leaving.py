"""What an app takes along when it is exported, and what it still does when it is removed."""

import io
import shutil
import zipfile

import pytest
import yaml

from wcdcos import Invalid
from wcdcos.testing.integration import kernel_module

kernel, packages = kernel_module(), kernel_module("apps.installing.packages")

HOOKS = """\
api: 1
name: gate  # Größe
triggers:
  # curl http://home/api/webhook/ring
  - {run: ring, trigger: webhook, webhook_id: &id "ring"}
  - {run: ring, trigger: webhook, webhook_id: *id, allowed_methods: [GET]}
  - run: ring
    platform: webhook
    "webhook_id": -Xq3_f9TTs0Kd1  # From the editor.
"""
CODE = """
from wcdcos import *

@function
async def water(ctx):
    try:
        await ctx.sleep(600)
        await ctx.action("valve.open_valve", {"entity_id": "valve.bed"})
    finally:
        await ctx.action("valve.close_valve", {"entity_id": "valve.bed"})
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_tells_no_webhook_id(tmp_path, encoding):
    (tmp_path / "app.yaml").write_text(HOOKS, encoding, newline="\r\n")
    (tmp_path / "README.md").write_text("POST to /api/webhook/-Xq3_f9TTs0Kd1. It will ring.")
    exported = zipfile.ZipFile(io.BytesIO(packages.zipped(tmp_path, {})))
    readme, manifest = (exported.read(it).decode() for it in exported.namelist())
    triggers = yaml.safe_load(manifest)["triggers"]
    first, second, third = (it.pop("webhook_id") for it in triggers)
    assert first == second != third
    assert [it["run"] for it in triggers] == ["ring"] * 3
    assert f"# curl http://home/api/webhook/{first}" in manifest
    assert readme == f"POST to /api/webhook/{third}. It will ring."
    assert first != "ring"
    assert "Xq3" not in manifest


def test_a_manifest_that_cannot_be_searched_for_ids_is_not_exported(tmp_path):
    (tmp_path / "app.yaml").write_text(HOOKS + "description: 'open")
    with pytest.raises(Invalid, match="not valid YAML"):
        packages.zipped(tmp_path, {})


@pytest.mark.parametrize(("last_grants", "calls"), [("valve.*", 1), ("light.*", 0)])
async def test_a_deleted_apps_jobs_only_clean_up_and_with_its_last_permissions(
    system, last_grants, calls
):
    manifest = "api: 1\nname: bed\npermissions: {actions: [%s]}"
    await system.install("bed", {"app.yaml": manifest % "valve.*", "main.py": CODE})
    begun = await system.submit("bed.water")
    queued = await system.submit("bed.water", delay=60)
    await system.install("bed", {"app.yaml": manifest % last_grants, "main.py": ""})
    shutil.rmtree(system.folder / "apps/bed")
    await system.restart(days=1)

    assert await system.kernel.installer.remove(kernel.SYSTEM, "bed", False) == "removed"
    assert [name for name, _ in system.home.calls] == ["valve.close_valve"] * calls
    assert all([(await system.job(it))["finished_at"] for it in (begun, queued)])
    assert "bed" not in system.kernel.apps
