"""Callers that keep Home Assistant busy, and remember what it has answered."""

import itertools
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from wcdcos_tools.harness import Client

LONGEST_PAUSE = 0.04


class Load:
    def __init__(self, seed):
        self.jobs = {}
        """The id of each app job that was answered, by its tag."""
        self.sequences = {}
        self.documents = []
        self.increments = {"sent": 0, "answered": 0}
        self._tags = map(str, itertools.count())
        callers = self._submit_job, self._submit_sequence, self._put_document, self._increment
        self._callers = {it: random.Random(f"{seed} {it.__name__}") for it in callers}

    @contextmanager
    def on(self, ha):
        """Call until the block ends. Give the event to set just before the kill."""
        killing = threading.Event()
        clients = [Client(ha.url, ha.token) for _ in self._callers]
        for client in clients:
            client.command("ping")
        with ThreadPoolExecutor(len(clients)) as pool:
            running = [
                pool.submit(self._keep_calling, client, *caller, killing)
                for client, caller in zip(clients, self._callers.items(), strict=True)
            ]
            try:
                yield killing
            finally:
                killing.set()
        for client, caller in zip(clients, running, strict=True):
            client.disconnect()
            caller.result()

    def _keep_calling(self, client, call, chance, killing):
        while not killing.wait(chance.uniform(0, LONGEST_PAUSE)):
            try:
                call(client, next(self._tags), chance)
            except ConnectionError:
                if not killing.is_set():
                    raise

    def _submit_job(self, client, tag, chance):
        # Some naps outlast the restart.
        arguments = {"tag": tag, "nap": chance.choice([0, 0.1, 1, 5])}
        job = {"function": "load.parent", "arguments": arguments}
        self.jobs[tag] = client.call("wcdcos.submit_job", job, response=True)["job_id"]

    def _submit_sequence(self, client, tag, chance):
        steps = [{"action": "witness.note", "data": {"tag": f"{tag}/{it}"}} for it in "ab"]
        job = {"sequence": steps, "queue": "line", "label": tag}
        self.sequences[tag] = client.call("wcdcos.submit_sequence", job, response=True)["job_id"]

    def _put_document(self, client, tag, chance):
        client.call("wcdcos.put_document", {"collection": "notes", "id": tag, "data": {"of": tag}})
        self.documents.append(tag)

    def _increment(self, client, tag, chance):
        self.increments["sent"] += 1
        counter = {"collection": "counters", "id": "all", "increment": {"value": 1}}
        client.call("wcdcos.update_document", counter)
        self.increments["answered"] += 1
