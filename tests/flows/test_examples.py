"""The example apps, on the real accounting app."""

import pytest

from tests.flows.test_agents import Model, call, finish
from wcdcos.definitions import check
from wcdcos.yamlfile import YamlFile
from wcdcos_tools.paths import EXAMPLES, INTEGRATION

STATEMENT = """\
Date,Description,Amount,Currency
2025-11-20,Bakery,-10.00,EUR
2025-12-14,Hardware shop,-30.50,EUR
2025-12-19,Bakery,-4.00,EUR
2025-12-28,Salary,900.00,EUR
"""


@pytest.fixture
async def ledger(system):
    await system.install(INTEGRATION / "apps" / "accounting")
    folder = system.folder / "files" / "accounting" / "statements" / "current"
    folder.mkdir(parents=True)
    (folder / "all.csv").write_text(STATEMENT)
    await system.run("accounting.sync")


async def test_the_monthly_report_runs_on_its_schedule(system, ledger):
    await system.install(EXAMPLES / "apps" / "report")
    result = await system.run("report.monthly")
    assert result["month"] == "2025-12"
    assert result["text"].splitlines()[:2] == [
        "Spent 34.50 EUR (+24.50 on the month before).",
        "- Hardware shop: 30.50 EUR",
    ]
    await system.clock.advance(days=30)
    assert [it["id"] for it in await system.documents("report", "reports")] == [
        "2025-12",
        "2026-01",
    ]
    assert len(system.home.calls) == 2


async def test_the_spending_agent_sees_the_ledger(system, ledger):
    await system.install(EXAMPLES / "apps" / "money")
    search = call("accounting.find_transactions", text="hardware")
    model = Model(system, search, call("accounting.totals", month="2025-12"), finish())
    await system.run("money.spending", prompt="What did I buy at the hardware shop?")
    assert "-30.50" in model.prompts[1]
    assert "Bakery" not in model.prompts[1]
    assert "34.50" in model.prompts[2]


async def test_the_butler_asks_before_it_acts(system):
    await system.install(EXAMPLES / "apps" / "house")
    Model(system, call("states"), call("light.turn_off", entity_id="light.hall"), finish())
    job = await system.submit("house.butler", {"prompt": "Good night."})
    assert system.home.calls == []
    system.home.approvals[0].answer(True)
    await system.result(job)
    assert system.home.calls == [("light.turn_off", {"entity_id": "light.hall"})]


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("apps/*/*/*.yaml")), ids=lambda it: it.stem)
def test_an_example_is_granted_no_more_than_it_needs(path):
    granted = YamlFile.read(path.parents[1], "app.yaml", {}).data["permissions"]
    needed = check(f"{path.parent.name}/{path.name}", path.read_text())["needs"]["permissions"]
    assert {key: it is True or sorted(it) for key, it in granted.items()} == needed
