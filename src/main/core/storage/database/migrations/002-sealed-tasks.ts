export const sealedTasks = `
  CREATE TABLE seals (
    ref INTEGER PRIMARY KEY,
    suite TEXT NOT NULL,
    version TEXT NOT NULL,
    root TEXT NOT NULL,
    tasks INTEGER NOT NULL,
    sealed_at TEXT NOT NULL,
    file TEXT NOT NULL, -- exactly as it was sent
    UNIQUE (suite, version)
  ) STRICT;

  -- A seal's leaves, which its root covers. Without the salts no task could be disclosed.
  CREATE TABLE sealed_tasks (
    seal_ref INTEGER NOT NULL REFERENCES seals,
    position INTEGER NOT NULL,
    task_ref INTEGER NOT NULL REFERENCES tasks,
    version INTEGER NOT NULL,
    salt TEXT NOT NULL,
    PRIMARY KEY (seal_ref, position)
  ) STRICT;
  CREATE INDEX sealed_tasks_by_task ON sealed_tasks (task_ref, version);

  ALTER TABLE traces ADD COLUMN seal_ref INTEGER REFERENCES seals;
  ALTER TABLE traces ADD COLUMN scored_under TEXT;

  CREATE TABLE exposures (
    ref INTEGER PRIMARY KEY,
    task_ref INTEGER NOT NULL REFERENCES tasks,
    version INTEGER NOT NULL,
    kind TEXT NOT NULL,
    recipient TEXT NOT NULL,
    reason TEXT NOT NULL,
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX exposures_by_task ON exposures (task_ref);

  -- Working state: what is unsaved in the task editor.
  CREATE TABLE task_drafts (
    suite TEXT NOT NULL,
    task TEXT NOT NULL,
    draft TEXT NOT NULL,
    PRIMARY KEY (suite, task)
  ) STRICT;
`
