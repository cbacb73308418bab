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
