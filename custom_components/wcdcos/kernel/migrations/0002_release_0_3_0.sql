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

-- Each app that has been here: where it came from, and what administrators know that it may do.
CREATE TABLE installs (
    app TEXT PRIMARY KEY,
    state TEXT,                         -- see apps/installing/table.py
    known TEXT,                         -- the asks that administrators have seen
    package TEXT,                       -- the one that was accepted last; NULL if made by hand
    previous TEXT,                      -- the package to roll back to
    erase INTEGER NOT NULL DEFAULT 0,   -- its removal takes its data along
    outdated INTEGER NOT NULL DEFAULT 0 -- what runs was loaded before `package` was accepted
) WITHOUT ROWID;
INSERT INTO installs (app) SELECT name FROM apps;
INSERT OR IGNORE INTO installs (app, state)
    SELECT DISTINCT app, 'deleted' FROM jobs WHERE finished_at IS NULL AND app != 'home';

-- Packages that wait for an administrator's acceptance.
CREATE TABLE offers (app TEXT PRIMARY KEY, package TEXT NOT NULL) WITHOUT ROWID;

-- An empty `function` stands for the whole app.
CREATE TABLE switched_off (app TEXT NOT NULL, function TEXT NOT NULL, PRIMARY KEY (app, function))
    WITHOUT ROWID;

-- The batch that a job was given to; a batch's own id. See process/workers/batches.py.
ALTER TABLE jobs ADD COLUMN batch INTEGER;
-- The result that its batch had for it after it was cancelled, which a retry gives.
ALTER TABLE jobs ADD COLUMN batch_result TEXT;

-- The words of its documents with a higher number may be missing or outdated. NULL if none are.
ALTER TABLE collections ADD COLUMN indexed_to INTEGER;
-- Words now begin with the id of their collection.
UPDATE collections SET indexed_to = 0 WHERE settings ->> 'search' IS NOT NULL;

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

-- A job may yet send, or send again, a command that sets `subject`. `latest` is the newest command
-- of anybody's on that subject, so that a restart does not forget that the job's is stale.
CREATE TABLE commands (
    subject TEXT NOT NULL,
    job INTEGER NOT NULL,
    latest TEXT,
    PRIMARY KEY (subject, job)
) WITHOUT ROWID;

-- A row's time less its `skew` is its steady time, by which it ages. See core/ageing.py.
ALTER TABLE jobs ADD COLUMN skew REAL NOT NULL DEFAULT 0;
ALTER TABLE audit ADD COLUMN skew REAL NOT NULL DEFAULT 0;
ALTER TABLE messages ADD COLUMN skew REAL NOT NULL DEFAULT 0;

-- A script submitted it for its caller, who may not see that script's data.
ALTER TABLE jobs ADD COLUMN from_script INTEGER NOT NULL DEFAULT 0;

ALTER TABLE subscriptions ADD COLUMN used_at REAL; -- in steady time
CREATE INDEX subscriptions_by_use ON subscriptions (used_at);
-- The digests of subscriptions that were pruned, so that one which comes back can be told.
CREATE TABLE lapsed_subscriptions (app TEXT NOT NULL, digest BLOB NOT NULL, UNIQUE (app, digest));

-- The bytes of each scope's documents, and the app whose quota they count against.
CREATE TABLE usage (scope TEXT PRIMARY KEY, app TEXT, bytes INTEGER NOT NULL) WITHOUT ROWID;
CREATE VIEW measured_usage AS SELECT
    scope,
    CASE WHEN scope GLOB 'app:*' THEN substr(scope, 5)
        WHEN scope GLOB 'personal:*' THEN substr(scope, 10, instr(substr(scope, 10), ':') - 1)
        ELSE (SELECT app FROM jobs WHERE jobs.id = substr(scope, instr(scope, ':') + 2)) END,
    sum(length(CAST(data AS BLOB)) + 64)
FROM collections CROSS JOIN documents ON collection = collections.id GROUP BY scope;
INSERT INTO usage SELECT * FROM measured_usage;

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

-- Which of the latest steps ran on which node.
CREATE TABLE node_steps (
    id INTEGER PRIMARY KEY,
    job INTEGER NOT NULL,
    name TEXT NOT NULL,
    tag TEXT NOT NULL,
    node TEXT NOT NULL,
    ended_at REAL NOT NULL,
    seconds REAL,
    outcome TEXT NOT NULL
);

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
