-- Earlier versions of apps that jobs still run on. Their code is in versions/<app>/<digest>/.
CREATE TABLE versions (
    app TEXT NOT NULL,
    digest TEXT NOT NULL,
    manifest TEXT NOT NULL,
    functions TEXT NOT NULL,
    PRIMARY KEY (app, digest)
);

-- The digest of the earlier version that a job belongs to; NULL for the newest.
ALTER TABLE jobs ADD COLUMN version TEXT;
-- The digest of the version that it could not move to, and why not.
ALTER TABLE jobs ADD COLUMN tried TEXT;
ALTER TABLE jobs ADD COLUMN stays TEXT;
-- Its parent's own name for it.
ALTER TABLE jobs ADD COLUMN tag TEXT;
CREATE INDEX jobs_by_version ON jobs (app, version, state, function) WHERE version IS NOT NULL;
DROP INDEX jobs_ready;
CREATE INDEX jobs_ready ON jobs (app, function, strikes, version, holding DESC, priority DESC, place)
    WHERE state = 'queued' AND held = 0;

-- Made by another version than the job now runs, so it is paired by content only.
ALTER TABLE records ADD COLUMN exact INTEGER NOT NULL DEFAULT 0;

-- A job's long answers, each once. Its records hold the `name`.
CREATE TABLE answers (
    job INTEGER NOT NULL,
    name TEXT NOT NULL,
    size INTEGER NOT NULL,
    answer TEXT NOT NULL,
    UNIQUE (job, name)
);

-- Format 1 kept the text of a begun pipeline or agent as the result of a step.
UPDATE OR IGNORE records SET seq = -2, syscall = 'definition', digest = '', effect = 0, turn = 0
WHERE syscall = 'steps.record' AND label = 'Flow._current' AND answer ->> 'value' IS NOT NULL;
-- An app that has not changed is not described again.
UPDATE apps SET functions = (
    SELECT json_group_object(key, json(
        iif(value ->> 'kind' = 'pipeline', json_set(value, '$.restarts', json('true')), value)))
    FROM json_each(functions));
