export const heldParts = `
  -- A digest of the record that a part was read from. Null if no import wrote the part, or vault format 15 did.
  ALTER TABLE parts ADD COLUMN source TEXT;
  -- Of all that the file held, to tell when it comes again.
  ALTER TABLE imports ADD COLUMN digest TEXT;

  -- Working state: parts that an import held and found already there. They outlive the withdrawal of the first import.
  CREATE TABLE held_parts (
    part_ref INTEGER NOT NULL REFERENCES parts ON DELETE CASCADE,
    import_ref INTEGER NOT NULL,
    origin TEXT NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (part_ref, import_ref)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX held_parts_by_import ON held_parts (import_ref);

  -- Working state: what an import said about a task, from which the task is made again after a withdrawal.
  CREATE TABLE task_statements (
    ref INTEGER PRIMARY KEY,
    task_ref INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    import_ref INTEGER NOT NULL,
    version INTEGER NOT NULL, -- which holds the values of the fields
    fields TEXT NOT NULL,
    split TEXT,
    setup TEXT -- a digest of the harness's arguments that chose the questions
  ) STRICT;
  CREATE INDEX task_statements_by_task ON task_statements (task_ref);

  -- A trace that a corrected file took out of its suite.
  CREATE TABLE replacements (
    ref INTEGER PRIMARY KEY,
    trace_ref INTEGER NOT NULL REFERENCES traces,
    import_ref INTEGER NOT NULL,
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX replacements_by_trace ON replacements (trace_ref);
  CREATE INDEX replacements_by_import ON replacements (import_ref);
`
