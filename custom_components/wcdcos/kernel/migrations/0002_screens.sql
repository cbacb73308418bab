-- What the host must find again after a restart, and that belongs to no job.
CREATE TABLE host_notes (
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (owner, name)
) WITHOUT ROWID;
