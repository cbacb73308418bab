-- Messages and changes that wait for the host to judge the conditions of their trigger.
CREATE TABLE firings (
    id INTEGER PRIMARY KEY,
    app TEXT NOT NULL,
    declared TEXT NOT NULL,             -- the trigger, as it stood in app.yaml
    context TEXT,
    job INTEGER,                        -- the job whose doing it was
    cause TEXT NOT NULL
);

-- The large values of a checkpoint, which later ones do not write again.
CREATE TABLE checkpoint_parts (
    job INTEGER NOT NULL,
    name TEXT NOT NULL,
    content TEXT NOT NULL,
    UNIQUE (job, name)
);
CREATE TRIGGER forget_checkpoint_parts AFTER DELETE ON checkpoints BEGIN
    DELETE FROM checkpoint_parts WHERE job = old.job;
END;

-- A pipeline now does its calculations itself. One that has submitted a step goes on as it began.
INSERT INTO records (job, seq, syscall, label, digest, effect, turn, answer)
SELECT DISTINCT job, -3, 'only_jobs', '', '', 0, 0, 'true' FROM records WHERE syscall = 'jobs.submit';
