def test_the_flow_asks_nothing_and_loads_the_entry(ha):
    [entry] = ha.command("config_entries/get", domain="wcdcos")
    assert entry["state"] == "loaded"
    assert (ha.config / "wcdcos/wcdcos.db").exists()
