CREATE TABLE meta (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- The last version of each app that loaded, so that its exports exist before any worker starts.
CREATE TABLE apps (
    name TEXT PRIMARY KEY,
    digest TEXT NOT NULL,
    manifest TEXT NOT NULL,
    functions TEXT NOT NULL
);

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY,
    app TEXT NOT NULL,
    function TEXT NOT NULL,
    state TEXT NOT NULL,
    caller TEXT NOT NULL,
    origin TEXT NOT NULL,               -- the caller of its oldest ancestor
    context TEXT,                       -- the Home Assistant context that led to it
    parent INTEGER,
    pipeline INTEGER NOT NULL,          -- the id of its root job
    depth INTEGER NOT NULL,
    label TEXT,
    key TEXT,                           -- "<app>/<key>"
    queue TEXT,                         -- "<app>/<queue>"
    priority INTEGER NOT NULL,
    place INTEGER NOT NULL,             -- its turn in line; unlike a time, never steps back
    since INTEGER NOT NULL,             -- it receives messages published after this turn
    held INTEGER NOT NULL,              -- its queue has not let it through yet
    holding INTEGER NOT NULL DEFAULT 0, -- it has one of its function's concurrency slots
    midway INTEGER NOT NULL DEFAULT 0,  -- its function has begun and not unwound
    cancelling INTEGER NOT NULL DEFAULT 0,
    strikes INTEGER NOT NULL DEFAULT 0, -- workers that died while it ran
    retries INTEGER NOT NULL,
    reruns INTEGER NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0,
    executions INTEGER NOT NULL DEFAULT 0,
    timeout REAL,
    anchor INTEGER,                     -- the boot whose clock a relative due time was read from
    created_at REAL NOT NULL,
    due_at REAL,
    expires_at REAL,
    started_at REAL,
    finished_at REAL,
    prune_at REAL,                      -- roots only
    progress TEXT,
    cursors TEXT,
    error TEXT,
    arguments TEXT NOT NULL,
    result TEXT
);
CREATE INDEX jobs_by_state ON jobs (state);
CREATE INDEX jobs_by_pipeline ON jobs (pipeline);
CREATE INDEX jobs_by_function ON jobs (app, function);
CREATE INDEX jobs_by_parent ON jobs (parent) WHERE parent IS NOT NULL;
CREATE INDEX jobs_by_key ON jobs (key, finished_at) WHERE key IS NOT NULL;
CREATE INDEX jobs_ready ON jobs (app, function, strikes, holding DESC, priority DESC, place)
    WHERE state = 'queued' AND held = 0;
CREATE INDEX jobs_in_line ON jobs (queue, priority DESC, place) WHERE state = 'queued' AND held = 1;
CREATE INDEX jobs_let_through ON jobs (queue)
    WHERE queue IS NOT NULL AND held = 0 AND finished_at IS NULL;
CREATE INDEX jobs_holding ON jobs (app, function) WHERE holding = 1;
CREATE INDEX jobs_due ON jobs (due_at) WHERE state = 'scheduled';
CREATE INDEX jobs_expiring ON jobs (expires_at)
    WHERE expires_at IS NOT NULL AND started_at IS NULL AND finished_at IS NULL;
CREATE INDEX jobs_to_prune ON jobs (prune_at) WHERE prune_at IS NOT NULL;

CREATE TABLE job_counts (state TEXT PRIMARY KEY, jobs INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
INSERT INTO job_counts (state) VALUES
    ('blocked'), ('scheduled'), ('queued'), ('running'), ('waiting'),
    ('succeeded'), ('failed'), ('cancelled');
CREATE TRIGGER count_new_job AFTER INSERT ON jobs BEGIN
    UPDATE job_counts SET jobs = jobs + 1 WHERE state = new.state;
END;
CREATE TRIGGER count_changed_job AFTER UPDATE OF state ON jobs BEGIN
    UPDATE job_counts SET jobs = jobs - 1 WHERE state = old.state;
    UPDATE job_counts SET jobs = jobs + 1 WHERE state = new.state;
END;
CREATE TRIGGER count_pruned_job AFTER DELETE ON jobs BEGIN
    UPDATE job_counts SET jobs = jobs - 1 WHERE state = old.state;
END;

-- `job` needs `target` to have succeeded ('after') or ended ('ended'), or just refers to it ('ref').
CREATE TABLE links (
    target INTEGER NOT NULL,
    job INTEGER NOT NULL,
    kind TEXT NOT NULL,
    met INTEGER NOT NULL,
    PRIMARY KEY (target, job, kind)
) WITHOUT ROWID;
CREATE INDEX links_by_job ON links (job, met);

-- Failed jobs that nobody has been told of yet.
CREATE TABLE unheard (mark INTEGER PRIMARY KEY AUTOINCREMENT, job INTEGER NOT NULL UNIQUE);
CREATE TRIGGER note_failure AFTER UPDATE OF state ON jobs WHEN new.state = 'failed' BEGIN
    INSERT OR REPLACE INTO unheard (job) VALUES (new.id);
END;
CREATE TRIGGER forget_retried_failure AFTER UPDATE OF state ON jobs
WHEN old.state = 'failed' AND new.state != 'failed' BEGIN
    DELETE FROM unheard WHERE job = old.id;
END;
CREATE TRIGGER forget_pruned_failure AFTER DELETE ON jobs WHEN old.state = 'failed' BEGIN
    DELETE FROM unheard WHERE job = old.id;
END;

CREATE TABLE schedules (
    app TEXT NOT NULL,
    id TEXT NOT NULL,
    definition TEXT NOT NULL,
    place TEXT,                         -- the time zone and location that `next_at` is for
    done REAL,                          -- every time up to here has been run or skipped
    next_at REAL,
    anchor INTEGER,                     -- the boot whose clock an interval was read from
    leap_from REAL,                     -- the last span of over a day that passed unseen
    leap_to REAL,
    leap_boot INTEGER,
    job INTEGER,                        -- its latest run
    blocker INTEGER,                    -- the run that must end before there is another
    skips INTEGER NOT NULL DEFAULT 0,
    last_skip TEXT,
    problem TEXT,                       -- why its last run could not be submitted
    PRIMARY KEY (app, id)
) WITHOUT ROWID;

CREATE TABLE queues (
    name TEXT PRIMARY KEY,
    concurrency INTEGER NOT NULL DEFAULT 1,
    interval REAL NOT NULL DEFAULT 0,
    pause REAL NOT NULL DEFAULT 0,
    free_at REAL
) WITHOUT ROWID;

-- What a job has asked and been told. A call is open while `wait` holds its arguments, and
-- abandoned when it has neither those nor an answer.
CREATE TABLE records (
    job INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    syscall TEXT NOT NULL,
    label TEXT NOT NULL,
    digest TEXT NOT NULL,
    effect INTEGER NOT NULL,
    spare INTEGER NOT NULL DEFAULT 0,   -- made after a failure, so a rerun need not make it
    turn INTEGER NOT NULL,
    idle INTEGER NOT NULL DEFAULT 1,
    due_at REAL,
    anchor INTEGER,
    topic TEXT,
    wait TEXT,
    answer TEXT,
    PRIMARY KEY (job, seq)
) WITHOUT ROWID;
CREATE INDEX records_due ON records (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX records_by_topic ON records (topic) WHERE topic IS NOT NULL;

-- A request for approval is pending while its record is open, and stays until its phones are cleared.
CREATE TABLE approvals (
    token TEXT PRIMARY KEY,
    job INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    created_at REAL NOT NULL,
    title TEXT,
    message TEXT NOT NULL,
    users TEXT NOT NULL,
    exclusive INTEGER NOT NULL,         -- nobody but `users` may answer
    phones TEXT NOT NULL,
    reached_everybody INTEGER           -- NULL until it has been sent
) WITHOUT ROWID;

CREATE TABLE awaits (
    target INTEGER NOT NULL,
    job INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    until TEXT NOT NULL,
    PRIMARY KEY (target, job, seq)
) WITHOUT ROWID;
CREATE INDEX awaits_by_job ON awaits (job, seq);

CREATE TABLE processes (
    job INTEGER NOT NULL,
    number INTEGER NOT NULL,
    started_at REAL NOT NULL,
    finished_at REAL,
    outcome TEXT,
    PRIMARY KEY (job, number)
) WITHOUT ROWID;

CREATE TABLE logs (
    job INTEGER NOT NULL,
    line INTEGER NOT NULL,
    process INTEGER NOT NULL,
    at REAL NOT NULL,
    level TEXT NOT NULL,
    message TEXT NOT NULL,
    PRIMARY KEY (job, line)
) WITHOUT ROWID;

CREATE TABLE collections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    scope TEXT NOT NULL,
    name TEXT NOT NULL,
    settings TEXT NOT NULL DEFAULT '{}',
    UNIQUE (scope, name)
);
CREATE TABLE documents (
    number INTEGER PRIMARY KEY,
    collection INTEGER NOT NULL,
    id TEXT NOT NULL,
    version INTEGER NOT NULL,
    data TEXT NOT NULL,
    UNIQUE (collection, id)
);
CREATE INDEX documents_in_order ON documents (collection);
-- Fixed statistics, so that a query is planned for a large collection from the first day on.
ANALYZE sqlite_schema;
INSERT INTO sqlite_stat1 VALUES
    ('documents', 'documents_in_order', '1000000 100000'),
    ('documents', 'sqlite_autoindex_documents_1', '1000000 100000 1');
ANALYZE sqlite_schema;
CREATE VIRTUAL TABLE document_words USING fts5(words, tokenize = 'unicode61 remove_diacritics 2');

-- While `job` computes a value, the entry has none and expires when another job may take over.
CREATE TABLE cache (
    scope TEXT NOT NULL,
    key TEXT NOT NULL,
    turn INTEGER NOT NULL,
    size INTEGER NOT NULL,
    expires_at REAL,
    job INTEGER,
    execution INTEGER,
    value TEXT,
    UNIQUE (scope, key)
);
CREATE INDEX cache_by_age ON cache (scope, turn, size);
CREATE INDEX cache_expiring ON cache (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX cache_claims ON cache (job) WHERE job IS NOT NULL;

-- A file change that is committed, and may not have reached the folder yet.
CREATE TABLE file_moves (id INTEGER PRIMARY KEY, scope TEXT NOT NULL, path TEXT NOT NULL, staged TEXT);
-- Files that a job may have to read again on a replay.
CREATE TABLE file_reads (
    scope TEXT NOT NULL,
    path TEXT NOT NULL,
    job INTEGER NOT NULL,
    sha256 TEXT NOT NULL,
    PRIMARY KEY (scope, path, job, sha256)
) WITHOUT ROWID;
CREATE INDEX file_reads_by_job ON file_reads (job);

CREATE TABLE messages (
    id INTEGER PRIMARY KEY,             -- a turn
    channel TEXT NOT NULL,
    plain INTEGER NOT NULL,             -- not a channel of the kernel's own, so patterns match it
    sender TEXT NOT NULL,
    at REAL NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX messages_by_channel ON messages (channel);
CREATE TABLE channels (
    name TEXT PRIMARY KEY,
    plain INTEGER NOT NULL,
    messages INTEGER NOT NULL,
    size INTEGER NOT NULL,
    trimmed_to INTEGER NOT NULL DEFAULT 0,
    last_at REAL NOT NULL
) WITHOUT ROWID;
CREATE TABLE subscriptions (
    app TEXT NOT NULL,
    name TEXT NOT NULL,
    channel TEXT NOT NULL,
    position INTEGER NOT NULL,
    PRIMARY KEY (app, name, channel)
) WITHOUT ROWID;
-- Changes to documents and files are kept as messages only while a job watches them.
CREATE TABLE watches (channel TEXT NOT NULL, job INTEGER NOT NULL, PRIMARY KEY (channel, job))
    WITHOUT ROWID;

CREATE TABLE groups (name TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE members (user TEXT NOT NULL, "group" TEXT NOT NULL, PRIMARY KEY (user, "group"))
    WITHOUT ROWID;
CREATE TABLE grants (
    "group" TEXT NOT NULL,
    capability TEXT NOT NULL,
    target TEXT NOT NULL,
    PRIMARY KEY ("group", capability, target)
) WITHOUT ROWID;

CREATE TABLE audit (
    id INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    who TEXT NOT NULL,
    syscall TEXT NOT NULL,
    scope TEXT,
    job INTEGER,
    denied INTEGER NOT NULL,
    detail TEXT NOT NULL
);
CREATE INDEX audit_by_job ON audit (job) WHERE job IS NOT NULL;
CREATE INDEX audit_denials ON audit (who, syscall) WHERE denied = 1;
CREATE TRIGGER audit_is_append_only BEFORE UPDATE ON audit BEGIN
    SELECT raise(ABORT, 'The audit log is append-only.');
END;
