-- A job may yet send, or send again, a command that sets `subject`. `latest` is the newest command
-- of anybody's on that subject, so that a restart does not forget that the job's is stale.
CREATE TABLE commands (
    subject TEXT NOT NULL,
    job INTEGER NOT NULL,
    latest TEXT,
    PRIMARY KEY (subject, job)
) WITHOUT ROWID;
