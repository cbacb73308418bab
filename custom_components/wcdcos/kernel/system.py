"""All of the writer thread's state, and the hooks by which lower packages tell higher ones."""

from functools import partial

from .apps import triggers
from .messaging import channels, replies
from .process.workers import batches
from .recovery.state import RecoveryState
from .storage import cache, upkeep


class System(RecoveryState):
    def __post_init__(self) -> None:
        super().__post_init__()
        self.on_left.append(partial(upkeep.executions_ended, self))
        self.on_ended.append(partial(replies.fail_requests_to, self))
        self.on_ended.append(partial(cache.release_claims_of, self))
        self.on_batch_ended.append(partial(batches.follow_endings, self))
        self.on_pruned.append(partial(channels.drop, self))
        self.on_pruned.append(partial(upkeep.drop_scopes, self))
        self.changed = partial(triggers.start_matching, self)
