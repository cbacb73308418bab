-- How far a job that the host runs itself has come.
CREATE TABLE checkpoints (
    job INTEGER PRIMARY KEY,
    token TEXT NOT NULL UNIQUE,         -- the host's name for it, from before it had a number
    waiting_for TEXT NOT NULL DEFAULT '[]',
    checkpoint TEXT
);
CREATE TRIGGER forget_pruned_checkpoint AFTER DELETE ON jobs BEGIN
    DELETE FROM checkpoints WHERE job = old.id;
END;
