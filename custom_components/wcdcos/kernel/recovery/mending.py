"""Makes the rows that a salvage has saved agree with each other."""

from ..core.database import Database


def mend(new: Database) -> None:
    for statement in (
        # Indexes and search are built again when the apps load.
        "UPDATE collections SET settings = '{}'",
        # Nobody knows whose these are, so they go where only administrators can read them.
        "INSERT OR IGNORE INTO collections (id, scope, name)"
        " SELECT DISTINCT collection, 'app:salvaged', 'salvaged_' || collection FROM documents",
        # A channel that counted lost messages would drop new ones to make room for them.
        "UPDATE channels SET messages = 0, size = 0",
        "INSERT INTO channels SELECT channel, plain, count(*), sum(length(CAST(body AS BLOB))), 0,"
        " max(at) FROM messages GROUP BY channel"
        " ON CONFLICT DO UPDATE SET messages = excluded.messages, size = excluded.size",
        "DELETE FROM records WHERE job NOT IN (SELECT id FROM jobs)",
        "DELETE FROM links WHERE job NOT IN (SELECT id FROM jobs)"
        " OR target NOT IN (SELECT id FROM jobs UNION SELECT 0)",
        # A job asks again for what it was awaiting, and so learns if that is lost.
        "UPDATE records SET wait = NULL, topic = NULL, due_at = NULL"
        " WHERE syscall = 'jobs.wait' AND wait IS NOT NULL",
        "INSERT OR REPLACE INTO meta SELECT 'boot', max(boot) FROM ("
        " SELECT value AS boot FROM meta WHERE name = 'boot' UNION SELECT 0"
        " UNION SELECT max(version) >> 34 FROM documents UNION SELECT max(place) >> 34 FROM jobs"
        " UNION SELECT max(turn) >> 34 FROM records UNION SELECT max(id) >> 34 FROM messages)",
        # The newest jobs may be among the lost, and their ids must not come round again.
        "INSERT OR REPLACE INTO meta SELECT 'last_job', max(job) + 1000000 FROM ("
        " SELECT value AS job FROM meta WHERE name = 'last_job' UNION SELECT 0"
        " UNION SELECT max(id) FROM jobs)",
    ):
        new.run(statement)
