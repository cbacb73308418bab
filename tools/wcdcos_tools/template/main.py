from wcdcos import Context, function


@function
async def remind(ctx: Context, message: str = "It works.", minutes: float = 0) -> int:
    """Show a notification after a while, and count the reminders so far."""
    await ctx.sleep(minutes * 60)
    await ctx.action("persistent_notification.create", {"message": message})
    reminders = ctx.app.collection("reminders")
    await reminders.insert_new([{"id": ctx.job_id, "message": message}])
    return await reminders.count()
