"""The room for finished jobs and audit entries, as an administrator sets it."""


async def test_the_limit_applies_at_once_and_after_a_reload(home):
    def limit():
        return home.entry.runtime_data.kernel.run(lambda it: it.history.most_bytes / 2**20)

    form = await home.entry.start_reconfigure_flow(home.hass)
    assert (form["data_schema"]({}), await limit()) == ({"history_mb": 256}, 256)
    await home.hass.config_entries.flow.async_configure(form["flow_id"], {"history_mb": 32})
    assert await limit() == 32
    await home.reload_entry()
    assert await limit() == 32
