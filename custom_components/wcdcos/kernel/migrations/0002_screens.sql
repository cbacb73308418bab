-- What the host must find again after a restart, and that belongs to no job.
CREATE TABLE host_notes (
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (owner, name)
) WITHOUT ROWID;

-- Ended jobs that lists leave out: those that a newer one replaced, and failures that were dismissed.
CREATE TABLE put_away (job INTEGER PRIMARY KEY, state TEXT NOT NULL);
CREATE INDEX put_away_by_state ON put_away (state);
INSERT INTO put_away
    SELECT id, state FROM jobs WHERE state = 'cancelled' AND error ->> 'code' = 'replaced';
CREATE TRIGGER put_away_replaced AFTER UPDATE OF state ON jobs
WHEN new.state = 'cancelled' AND new.error ->> 'code' = 'replaced' BEGIN
    INSERT OR REPLACE INTO put_away VALUES (new.id, new.state);
END;
CREATE TRIGGER bring_back_retried AFTER UPDATE OF state ON jobs
WHEN old.state IN ('failed', 'cancelled') AND new.state != old.state BEGIN
    DELETE FROM put_away WHERE job = old.id;
END;
CREATE TRIGGER forget_put_away AFTER DELETE ON jobs WHEN old.state IN ('failed', 'cancelled') BEGIN
    DELETE FROM put_away WHERE job = old.id;
END;

ALTER TABLE schedules ADD COLUMN paused INTEGER NOT NULL DEFAULT 0;
