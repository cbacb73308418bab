"""huey on SQLite with fsync, and its consumer in a process of its own, polling every 10 ms."""

import multiprocessing
import time
from contextlib import contextmanager

from huey import SqliteHuey


class Huey:
    def __init__(self, folder):
        self.huey = SqliteHuey(filename=str(folder / "huey.db"), fsync=True, timeout=60)
        self.noop = self.huey.task(name="noop")(lambda *_: True)
        self.clock = self.huey.task(name="clock")(lambda: time.time())

    def _finish(self, result):
        return result.get(blocking=True, timeout=300, backoff=1, max_delay=0.001)

    def bulk(self, jobs):
        self._finish(list(self.noop.map(range(jobs)))[-1])

    def one_by_one(self, jobs):
        self._finish([self.noop() for _ in range(jobs)][-1])

    def chain(self, jobs):
        # A huey pipeline is pickled whole at each link, so short ones in a row suit it best.
        for _ in range(jobs // 20):
            pipeline = self.noop.s()
            for _ in range(19):
                pipeline = pipeline.then(self.noop)
            self._finish(list(self.huey.enqueue(pipeline))[-1])

    def start_delay(self):
        submitted = time.time()
        return self._finish(self.clock()) - submitted


def _consume(folder):
    options = {"initial_delay": 0.01, "backoff": 1, "max_delay": 0.01, "periodic": False}
    Huey(folder).huey.create_consumer(workers=1, **options).run()


@contextmanager
def open_in(folder):
    contender = Huey(folder)
    consumer = multiprocessing.get_context("spawn").Process(target=_consume, args=(folder,))
    consumer.start()
    try:
        yield contender
    finally:
        consumer.kill()
        consumer.join()
