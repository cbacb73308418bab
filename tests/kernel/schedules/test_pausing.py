async def test_a_paused_schedule_stays_so_and_makes_up_for_nothing(system, timetable):
    await timetable.begin('cron: "0 * * * *", missed: all')
    which = {key: (await timetable.listed())[key] for key in ("app", "id")}
    await system.call("schedules.pause", **which, paused=True)

    await system.restart(hours=1)
    await timetable.change('cron: "15 * * * *", missed: all')
    await system.clock.advance(hours=2)
    listed = await timetable.listed()
    assert (timetable.ran(), listed["paused"], listed["next_runs"]) == ([], True, [])

    await system.call("schedules.pause", **which, paused=False)
    await system.clock.advance(hours=1)
    assert (timetable.ran(), await timetable.skips()) == (["10:15"], [])
