export const contracts = `
  CREATE TABLE revocations (
    ref INTEGER PRIMARY KEY,
    identity_ref INTEGER NOT NULL UNIQUE REFERENCES identities,
    reason TEXT,
    created_at TEXT NOT NULL
  ) STRICT;

  CREATE TABLE sent_tasks (
    ref INTEGER PRIMARY KEY,
    identity_ref INTEGER NOT NULL REFERENCES identities,
    task_ref INTEGER NOT NULL REFERENCES tasks,
    version INTEGER NOT NULL,
    role TEXT NOT NULL,
    created_at TEXT NOT NULL,
    UNIQUE (identity_ref, task_ref, version, role)
  ) STRICT;

  -- A suite of tasks that came in a verification pack.
  CREATE TABLE commissions (
    ref INTEGER PRIMARY KEY,
    suite TEXT NOT NULL UNIQUE,
    identity_ref INTEGER NOT NULL REFERENCES identities,
    origin TEXT NOT NULL, -- the suite's id in its custodian's vault
    role TEXT NOT NULL
  ) STRICT;

  CREATE TABLE purges (
    ref INTEGER PRIMARY KEY,
    suite TEXT NOT NULL,
    identity_ref INTEGER NOT NULL REFERENCES identities,
    receipt TEXT NOT NULL,
    links TEXT NOT NULL -- the refs of the links whose rows it deleted
  ) STRICT;

  -- A pack that this vault made, and that its recipient says they have purged.
  CREATE TABLE receipts (
    ref INTEGER PRIMARY KEY,
    pack_ref INTEGER NOT NULL UNIQUE REFERENCES packs,
    purged_at TEXT NOT NULL, -- by their clock
    created_at TEXT NOT NULL
  ) STRICT;

  -- Working state: when the newest pack that brought each trace was made, so that an older one can't undo it.
  CREATE TABLE received_revisions (
    trace_ref INTEGER PRIMARY KEY REFERENCES traces,
    made_at TEXT NOT NULL
  ) STRICT;
`
