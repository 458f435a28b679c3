// Rows are append-only and recorded on a chain, unless a comment says otherwise.
// An `import_ref` of 0 means that no import wrote the row.
export const backbone = `
  CREATE TABLE links (
    ref INTEGER PRIMARY KEY AUTOINCREMENT,
    chain INTEGER NOT NULL, -- a task's ref, or 0 for the vault
    seq INTEGER NOT NULL,
    at TEXT NOT NULL,
    kind TEXT NOT NULL,
    subject INTEGER NOT NULL,
    salt BLOB NOT NULL,
    digest BLOB NOT NULL,
    hash BLOB NOT NULL,
    UNIQUE (chain, seq)
  ) STRICT;

  CREATE TABLE events (
    ref INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    detail TEXT NOT NULL
  ) STRICT;
  CREATE INDEX events_by_name ON events (name);

  CREATE TABLE identities (
    ref INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    public_key TEXT NOT NULL UNIQUE,
    seed BLOB -- only the owner's private key is held
  ) STRICT;

  CREATE TABLE imports (
    ref INTEGER PRIMARY KEY,
    suite TEXT NOT NULL,
    file TEXT NOT NULL,
    format TEXT NOT NULL,
    imported INTEGER NOT NULL,
    joined INTEGER NOT NULL,
    caveat TEXT,
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX imports_by_suite ON imports (suite, file);

  -- Working state: the import that is under way, and the links that it owes.
  CREATE TABLE pending_imports (
    ref INTEGER PRIMARY KEY,
    accepted INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE TABLE pending_links (
    ref INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    subject INTEGER NOT NULL
  ) STRICT;

  -- Named by their SHA-256, which the rows that use them record.
  CREATE TABLE blobs (
    hash TEXT NOT NULL UNIQUE,
    import_ref INTEGER NOT NULL,
    body BLOB NOT NULL
  ) STRICT;
  CREATE INDEX blobs_by_import ON blobs (import_ref);

  CREATE TABLE suite_versions (
    ref INTEGER PRIMARY KEY,
    suite TEXT NOT NULL,
    definition TEXT NOT NULL,
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX suite_versions_by_suite ON suite_versions (suite);

  CREATE TABLE tasks (
    ref INTEGER PRIMARY KEY,
    suite TEXT NOT NULL,
    id TEXT NOT NULL,
    UNIQUE (suite, id)
  ) STRICT;
  CREATE INDEX tasks_by_suite ON tasks (suite);

  CREATE TABLE task_versions (
    ref INTEGER PRIMARY KEY,
    task_ref INTEGER NOT NULL REFERENCES tasks,
    import_ref INTEGER NOT NULL,
    version INTEGER NOT NULL,
    split TEXT NOT NULL CHECK (split IN ('public', 'holdout')),
    title TEXT,
    domain TEXT,
    category TEXT,
    difficulty TEXT,
    retirement_status TEXT,
    created_at TEXT NOT NULL,
    packet TEXT NOT NULL,
    UNIQUE (task_ref, version)
  ) STRICT;

  CREATE TABLE traces (
    ref INTEGER PRIMARY KEY,
    trace_id TEXT NOT NULL UNIQUE,
    suite TEXT NOT NULL,
    task_ref INTEGER NOT NULL REFERENCES tasks,
    task_version INTEGER NOT NULL,
    import_ref INTEGER NOT NULL,
    run_name TEXT, -- the run folder, for formats that spread one attempt over several files
    run_path TEXT,
    -- The rest is a summary of the trace's parts, so that lists and leaderboards read no bodies.
    model TEXT,
    status TEXT NOT NULL,
    score REAL,
    passed INTEGER,
    score_low REAL,
    score_high REAL,
    run_seed INTEGER,
    epoch INTEGER,
    latency_ms REAL,
    cost_usd REAL,
    input_tokens INTEGER,
    output_tokens INTEGER,
    tool_calls INTEGER,
    images INTEGER NOT NULL,
    has_patch INTEGER NOT NULL,
    met_failure INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX traces_by_suite ON traces (suite);
  CREATE INDEX traces_by_model ON traces (suite, model);
  CREATE INDEX traces_by_task ON traces (task_ref, run_name);

  CREATE TABLE parts (
    ref INTEGER PRIMARY KEY,
    trace_ref INTEGER NOT NULL REFERENCES traces,
    import_ref INTEGER NOT NULL,
    slot TEXT NOT NULL,
    digest TEXT NOT NULL, -- of the content, which holds the digests of its steps and blobs
    origin TEXT NOT NULL,
    created_at TEXT NOT NULL,
    content BLOB NOT NULL
  ) STRICT;
  CREATE INDEX parts_by_trace ON parts (trace_ref);
  CREATE INDEX parts_by_import ON parts (import_ref);

  CREATE TABLE steps (
    part_ref INTEGER NOT NULL REFERENCES parts ON DELETE CASCADE,
    position INTEGER NOT NULL,
    body BLOB NOT NULL,
    UNIQUE (part_ref, position)
  ) STRICT;

  CREATE TABLE grades (
    ref INTEGER PRIMARY KEY,
    trace_ref INTEGER NOT NULL REFERENCES traces,
    reviewer TEXT NOT NULL,
    identity_ref INTEGER REFERENCES identities,
    outcome TEXT NOT NULL,
    note TEXT,
    for_buyer INTEGER NOT NULL,
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX grades_by_trace ON grades (trace_ref, reviewer);

  -- Working state: grades that are still being written.
  CREATE TABLE drafts (
    trace_ref INTEGER PRIMARY KEY REFERENCES traces,
    draft TEXT NOT NULL
  ) STRICT;

  CREATE TABLE briefs (
    ref INTEGER PRIMARY KEY,
    suite TEXT NOT NULL,
    files TEXT NOT NULL, -- each file's name and blob
    handles TEXT NOT NULL, -- the blob that maps this brief's handles to tasks
    created_at TEXT NOT NULL
  ) STRICT;

  CREATE VIEW visible_traces AS
    SELECT * FROM traces WHERE import_ref NOT IN (SELECT ref FROM pending_imports);

  CREATE VIEW visible_parts AS
    SELECT * FROM parts WHERE import_ref NOT IN (SELECT ref FROM pending_imports);

  CREATE VIEW current_tasks AS
    SELECT t.ref, t.suite, t.id, v.import_ref, v.version, v.split, v.title, v.domain, v.category,
      v.difficulty, v.retirement_status, v.packet
    FROM tasks t JOIN task_versions v ON v.task_ref = t.ref AND v.version = (
      SELECT version FROM task_versions
      WHERE task_ref = t.ref AND import_ref NOT IN (SELECT ref FROM pending_imports)
      ORDER BY version DESC LIMIT 1
    );

  CREATE VIEW current_grades AS
    SELECT * FROM grades g
    WHERE ref = (SELECT max(ref) FROM grades WHERE trace_ref = g.trace_ref AND reviewer = g.reviewer);
`
