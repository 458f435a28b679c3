export const withdrawals = `
  -- The files of one import share a batch: the ref of the first.
  ALTER TABLE imports ADD COLUMN batch INTEGER;
  UPDATE imports SET batch = ref;
  CREATE INDEX imports_by_batch ON imports (batch);

  CREATE TABLE withdrawals (
    ref INTEGER PRIMARY KEY,
    batch INTEGER NOT NULL UNIQUE,
    files TEXT NOT NULL, -- the refs of its imports
    traces INTEGER NOT NULL,
    reason TEXT NOT NULL,
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE TABLE withdrawn_imports (ref INTEGER PRIMARY KEY REFERENCES imports) STRICT;

  -- A withdrawn trace keeps its rows, which its task's chain covers. It leaves its suite, and frees its id.
  ALTER TABLE traces ADD COLUMN withdrawn_suite TEXT;
  ALTER TABLE traces ADD COLUMN withdrawn_id TEXT;
  ALTER TABLE task_versions ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;

  DROP VIEW visible_traces;
  CREATE VIEW visible_traces AS
    SELECT * FROM traces WHERE suite != '' AND import_ref NOT IN (SELECT ref FROM pending_imports);
  DROP VIEW visible_parts;
  CREATE VIEW visible_parts AS
    SELECT * FROM parts
    WHERE import_ref NOT IN (SELECT ref FROM pending_imports) AND import_ref NOT IN withdrawn_imports;
  DROP VIEW current_tasks;
  CREATE VIEW current_tasks AS
    SELECT t.ref, t.suite, t.id, v.import_ref, v.version, v.split, v.title, v.domain, v.category,
      v.difficulty, v.retirement_status, v.packet
    FROM tasks t JOIN task_versions v ON v.task_ref = t.ref AND v.version = (
      SELECT version FROM task_versions
      WHERE task_ref = t.ref AND NOT withdrawn AND import_ref NOT IN (SELECT ref FROM pending_imports)
      ORDER BY version DESC LIMIT 1
    );
`
