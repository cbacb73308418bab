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
