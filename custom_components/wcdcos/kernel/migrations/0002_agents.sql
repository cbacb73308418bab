-- Each narrowing that the job is under, its ancestors' first. NULL leaves it all of its app's grants.
ALTER TABLE jobs ADD COLUMN grants TEXT;

-- It is answered in words.
ALTER TABLE approvals ADD COLUMN question INTEGER NOT NULL DEFAULT 0;

-- The call that a request for approval is about. A yes lets its job submit that call, once.
CREATE TABLE consents (
    job INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (job, seq)
) WITHOUT ROWID;

-- What a provider wants back with a model's reply, such as its signed thinking.
CREATE TABLE thoughts (id INTEGER PRIMARY KEY AUTOINCREMENT, job INTEGER NOT NULL, data TEXT NOT NULL);
CREATE INDEX thoughts_by_job ON thoughts (job);

CREATE TABLE model_usage (
    day TEXT NOT NULL,                  -- in the home's time zone
    app TEXT NOT NULL,
    function TEXT NOT NULL,
    calls INTEGER NOT NULL DEFAULT 0,
    input_tokens INTEGER NOT NULL DEFAULT 0,
    output_tokens INTEGER NOT NULL DEFAULT 0,
    estimated INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (day, app, function)
) WITHOUT ROWID;

-- An agent's run of format 1 goes on from its transcript. Of its record it keeps its definition, a
-- cancel, and a request for approval that the transcript does not have the answer to.
CREATE TEMP TABLE begun_agents AS
SELECT job, seq FROM records
WHERE (syscall = 'definition' OR syscall = 'steps.record' AND label = 'Flow._current')
AND answer ->> '$.value[0]' LIKE 'agents/%';
DELETE FROM awaits WHERE job IN (SELECT job FROM begun_agents);
UPDATE records SET spare = 1, digest = substr(digest, 1, instr(digest, '.')) || '1'
WHERE job IN (SELECT job FROM begun_agents) AND syscall = 'ha.confirm' AND NOT EXISTS (
    SELECT 1 FROM records AS later
    WHERE later.job = records.job AND later.seq > records.seq AND later.syscall = 'documents.put');
DELETE FROM records
WHERE job IN (SELECT job FROM begun_agents) AND seq > 0 AND NOT (syscall = 'ha.confirm' AND spare)
AND (job, seq) NOT IN (SELECT job, seq FROM begun_agents);
UPDATE jobs SET state = 'queued' WHERE state = 'waiting' AND id IN (SELECT job FROM begun_agents);
DROP TABLE begun_agents;

-- Agents take more arguments now.
UPDATE apps SET functions = (
    SELECT json_group_object(key, json(
        iif(value ->> 'kind' = 'agent', json_set(value, '$.outdated', json('true')), value)))
    FROM json_each(functions));
