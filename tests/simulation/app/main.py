"""Carries out a plan. Every effect has a name of its own, so a doubled or lost one shows."""

import asyncio

from wcdcos import Fatal, JobFailed, function

from .edits import EDITS, variant


async def draw(name):
    return f"drawn {name}"


async def carry_out(ctx, steps):
    return [await perform(ctx, *step) for step in steps]


async def perform(ctx, kind, name, *details):
    effects = ctx.app.collection("effects")
    if mark := variant(EDITS, name):
        await effects.increment(mark, "times")
    if kind == "count":
        return await effects.increment(name, "times")
    if kind == "insert":
        return len(await effects.insert_new([{"id": name, "times": 1}]))
    if kind == "act":
        return await ctx.action("sim.act", {"name": name}, repeatable=details[0])
    if kind == "step":
        return await ctx.step(draw, name)
    if kind == "sleep":
        return await ctx.sleep(details[0])
    if kind == "file":
        await ctx.app.files.write(name, "first")
        first = await ctx.app.files.read_text(name)
        await ctx.app.files.write(name, "second")
        return first
    if kind == "echo":
        await ctx.publish(name, name)
        return await ctx.receive(name)
    if kind == "stumble":
        # Fails until its own clean-up has left a mark, so it needs exactly one rerun.
        if await ctx.app.collection("marks").get(name) is None:
            try:
                raise RuntimeError("stumbled")
            finally:
                await ctx.app.collection("marks").put(name, {})
        return None
    if kind == "fail":
        raise Fatal("planned")
    if kind == "silence":
        try:
            return await ctx.receive(name, timeout=details[0])
        except TimeoutError:
            return "silent"
    if kind == "branches":
        return await branches(ctx, *details)
    if kind == "guard":
        try:
            await effects.increment(name, "times")
            return await carry_out(ctx, details[0])
        finally:
            await ctx.sleep(details[1])
            await ctx.app.collection("marks").put(name, {})
    return await children(ctx, *details)


async def branches(ctx, plans, how):
    turn = asyncio.Semaphore(1 if how == "in turn" else len(plans))

    async def branch(steps):
        async with turn:
            return await carry_out(ctx, steps)

    if how != "group":
        return await asyncio.gather(*map(branch, plans))
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(branch(steps)) for steps in plans]
    return [task.result() for task in tasks]


async def children(ctx, plans, how):
    jobs = []
    for plan in plans:
        after = jobs[-1:] if how == "chain" else []
        jobs.append(await ctx.submit(node(plan), after=after, label=plan["name"]))
    waits = [getattr(ctx, how)(*jobs)] if how in ("race", "any") else jobs
    outcomes = await asyncio.gather(*waits, return_exceptions=True)
    return [it.code if isinstance(it, JobFailed) else it for it in outcomes]


@function(retries=8)
async def node(ctx, plan):
    return await carry_out(ctx, plan["steps"])


@function(retries=8, concurrency=2)
async def limited(ctx, plan):
    return await carry_out(ctx, plan["steps"])
