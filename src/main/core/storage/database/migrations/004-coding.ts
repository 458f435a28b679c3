export const codingTasks = `
  CREATE TABLE preparations (
    ref INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE, -- of the command, its inputs, the toolchain and the platform
    command TEXT NOT NULL,
    manifest TEXT NOT NULL, -- the blob that lists what was installed
    created_at TEXT NOT NULL
  ) STRICT;

  CREATE TABLE attestations (
    ref INTEGER PRIMARY KEY,
    task_ref INTEGER NOT NULL REFERENCES tasks,
    digest TEXT NOT NULL, -- of the task as it was attested
    role TEXT NOT NULL,
    name TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    ok INTEGER NOT NULL,
    agreed INTEGER,
    compared INTEGER,
    environment TEXT NOT NULL,
    signed_file TEXT, -- a blob; null for what the owner did in this vault
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX attestations_by_task ON attestations (task_ref, digest);

  -- Working state: what a black box did in each case, which can be recorded again.
  CREATE TABLE expectations (key TEXT PRIMARY KEY, body BLOB NOT NULL) STRICT;

  -- Working state: the replies so far of work that asks more than once, so that a resume doesn't pay for them again.
  CREATE TABLE run_turns (
    ref INTEGER PRIMARY KEY,
    run_ref INTEGER NOT NULL REFERENCES runs,
    work TEXT NOT NULL,
    body BLOB NOT NULL
  ) STRICT;
  CREATE INDEX run_turns_by_work ON run_turns (run_ref, work);
`
