export const audit = `
  CREATE TABLE decisions (
    ref INTEGER PRIMARY KEY,
    task_ref INTEGER NOT NULL REFERENCES tasks,
    version INTEGER NOT NULL, -- of the task, once the decision had taken effect
    decision TEXT NOT NULL,
    reason TEXT NOT NULL,
    decider TEXT NOT NULL,
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX decisions_by_task ON decisions (task_ref);

  -- What a suite check found in a task, whenever that differs from the time before.
  CREATE TABLE check_findings (
    ref INTEGER PRIMARY KEY,
    task_ref INTEGER NOT NULL REFERENCES tasks,
    version INTEGER NOT NULL,
    found TEXT NOT NULL,
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX check_findings_by_task ON check_findings (task_ref);

  -- Outside text in which a scan found a task.
  CREATE TABLE sightings (
    ref INTEGER PRIMARY KEY,
    task_ref INTEGER NOT NULL REFERENCES tasks,
    file TEXT NOT NULL,
    created_at TEXT NOT NULL,
    UNIQUE (task_ref, file)
  ) STRICT;
`
