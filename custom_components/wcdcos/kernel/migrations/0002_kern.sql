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
