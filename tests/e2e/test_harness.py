import psutil
import pytest

from wcdcos_tools.harness import CommandFailed, wait_until

COMPONENT = {
    "custom_components/sleeper/manifest.json": """
        {"domain": "sleeper", "name": "Sleeper", "version": "1.0.0", "config_flow": true}
    """,
    "custom_components/sleeper/config_flow.py": """
        from homeassistant.config_entries import ConfigFlow

        class Flow(ConfigFlow, domain="sleeper"):
            async def async_step_user(self, user_input=None):
                if user_input is None:
                    return self.async_show_form(step_id="user")
                return self.async_create_entry(title="Sleeper", data={})
    """,
    "custom_components/sleeper/__init__.py": """
        import asyncio
        from homeassistant.helpers import issue_registry

        async def async_setup_entry(hass, entry):
            child = await asyncio.create_subprocess_exec("cat", stdin=asyncio.subprocess.PIPE)
            entry.runtime_data = child
            hass.states.async_set("sleeper.pid", child.pid)
            issue_registry.async_create_issue(
                hass, "sleeper", "asleep", is_fixable=False, severity="warning", translation_key="z"
            )
            return True
    """,
}
HA_OPTIONS = {
    "entry": False,
    "files": COMPONENT,
    "configuration": """
        input_boolean:
          lamp:
    """,
}


def test_it_listens_on_loopback_only_and_discovers_nothing(ha):
    sockets = psutil.Process(ha.process.pid).net_connections()
    assert {connection.laddr.ip for connection in sockets} == {"127.0.0.1"}
    online = {"bluetooth", "cloud", "dhcp", "marketplace", "ssdp", "usb", "zeroconf"}
    assert not online & set(ha.command("get_config")["components"])


def test_an_action_changes_a_state_and_a_subscriber_sees_it(ha):
    changes = ha.subscribe("subscribe_events", event_type="state_changed")
    ha.call("input_boolean.turn_on", {"entity_id": "input_boolean.lamp"})
    assert changes.next()["data"]["entity_id"] == "input_boolean.lamp"
    assert ha.state("input_boolean.lamp") == "on"


def test_a_failed_action_raises_its_error(ha):
    with pytest.raises(CommandFailed, match="not_found"):
        ha.call("input_boolean.explode")


def test_users_and_entries_survive_a_kill(ha):
    guest = ha.add_user("guest")
    ha.add_integration("sleeper")

    ha.kill()
    ha.start()

    assert ha.worker_pids() == [int(ha.state("sleeper.pid"))]
    assert [issue["issue_id"] for issue in ha.issues("sleeper")] == ["asleep"]
    assert guest.user_id != ha.user_id
    with pytest.raises(CommandFailed, match="unauthorized"):
        guest.command("config/auth/list")


def test_it_stops_cleanly_when_whoever_started_it_is_gone(launch_ha):
    ha = launch_ha(entry=False, default_integrations=True)
    assert "ai_task" in ha.command("get_config")["components"]

    ha.process.stdin.close()

    wait_until(lambda: ha.process.poll() is not None)
    assert ha.process.returncode == 0
