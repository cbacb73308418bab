"""The page of nodes, in a real browser."""

from playwright.sync_api import expect

from wcdcos_tools.harness import wait_until
from wcdcos_tools.harness.nodes import Node, pair, unpair

APP = {
    "app.yaml": "{api: 1, name: heavy, permissions: {nodes: [gpu]}, exports: {lift: {}}}",
    "main.py": """
        from wcdcos import function

        def weigh():
            return 1

        @function
        async def lift(ctx):
            return await ctx.step(weigh, on="gpu")
    """,
}


def test_a_waiting_step_is_shown_with_the_node_that_then_ran_it(ha, visit, tmp_path):
    with Node(tmp_path / "desktop", "--tags", "gpu", "--slots", "2") as node:
        ha.write_app("heavy", APP)
        wait_until(lambda: "run_heavy_lift" in ha.command("get_services")["wcdcos"])
        ha.call("wcdcos.run_heavy_lift")
        page = visit("/wcdcos/system/nodes")
        expect(page.get_by_text("No nodes")).to_be_visible()
        expect(page.get_by_text("Waiting for a node with the tag gpu: 1 step")).to_be_visible()

        pair(ha, node.code)
        expect(page.get_by_text("weigh on desktop")).to_be_visible(timeout=120_000)
        expect(page.get_by_text("Succeeded")).to_be_visible()
        expect(page.get_by_text("0 of 2 slots in use")).to_be_visible()
    expect(page.get_by_text("does not answer")).to_be_visible()
    unpair(ha)
