"""How a real Home Assistant fares beside an app that spins, blocks or is being edited.

Usage: PYTHONPATH=tools python benchmarks/responsiveness.py
"""

import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from wcdcos_tools.harness import HomeAssistant, wait_until
from wcdcos_tools.offline import go_offline

SECONDS = 4
APP = {
    "app.yaml": "api: 1\nname: app\nexports: {word: {}}",
    "words.py": "WORD = 0",
    "main.py": f"""
        import time
        from wcdcos import function
        from words import WORD

        @function
        async def word(ctx):
            return WORD

        @function(timeout={SECONDS})
        async def waits(ctx):
            await ctx.sleep({SECONDS})

        @function(timeout={SECONDS})
        async def spins(ctx):
            while True: pass

        @function(timeout={SECONDS})
        async def blocks(ctx):
            time.sleep(999)
    """,
}


def round_trips(ha: HomeAssistant, function: str) -> list[float]:
    """Milliseconds for each websocket ping while one job runs, which bounds the loop's delay."""
    job = ha.call("wcdcos.submit_job", {"function": f"app.{function}"}, response=True)
    wait = {"type": "call_service", "domain": "wcdcos", "service": "wait_for_job"}
    ended = ha.send(wait | {"service_data": job})
    trips = []
    while not ended.done():
        start = time.perf_counter()
        ha.command("ping")
        trips.append((time.perf_counter() - start) * 1000)
        time.sleep(0.002)
    return trips


def save_to_live(ha: HomeAssistant, word: int) -> float:
    start = time.perf_counter()
    ha.write_app("app", {"words.py": f"WORD = {word}"})
    wait_until(lambda: ha.call("wcdcos.run_app_word", response=True)["result"] == word)
    return time.perf_counter() - start


def main() -> None:
    go_offline()
    with TemporaryDirectory() as folder, HomeAssistant(Path(folder)) as ha:
        ha.write_app("app", APP)
        ha.start()
        ha.add_integration()
        print("| While a job | Median ping | p99 | Slowest |\n| --- | --- | --- | --- |")
        for function in ("waits", "spins", "blocks"):
            trips = round_trips(ha, function)
            figures = statistics.median(trips), statistics.quantiles(trips, n=100)[-1], max(trips)
            print(f"| {function} |", *(f"{figure:.1f} ms |" for figure in figures))
        saves = [save_to_live(ha, word) for word in range(1, 11)]
        print(f"\nFrom a save to the new version's result: {min(saves):.2f} to {max(saves):.2f} s")


if __name__ == "__main__":
    main()
