-- The keys that jobs have taken under a name. Those of a job that did not succeed are free again.
CREATE TABLE seen (
    name TEXT NOT NULL,                 -- "<app>/<name>"
    key TEXT NOT NULL,
    job INTEGER NOT NULL,
    PRIMARY KEY (name, key)
) WITHOUT ROWID;
CREATE INDEX seen_by_job ON seen (job);
CREATE TRIGGER free_seen AFTER DELETE ON jobs WHEN old.state != 'succeeded' BEGIN
    DELETE FROM seen WHERE job = old.id;
END;
