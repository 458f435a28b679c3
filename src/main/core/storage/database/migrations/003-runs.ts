export const runs = `
  CREATE TABLE provider_versions (
    ref INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    definition TEXT, -- null once the provider is removed
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX provider_versions_by_name ON provider_versions (name);

  -- Apart from the append-only rows, so that a key can really be replaced or deleted.
  CREATE TABLE provider_keys (name TEXT PRIMARY KEY, key TEXT NOT NULL) STRICT;

  CREATE TABLE runs (
    ref INTEGER PRIMARY KEY,
    suite TEXT NOT NULL,
    rerun_of INTEGER UNIQUE REFERENCES runs,
    created_at TEXT NOT NULL,
    plan TEXT NOT NULL
  ) STRICT;
  CREATE INDEX runs_by_suite ON runs (suite);

  -- The rest is working state: how far each run has come. What it found is in its traces.
  CREATE TABLE run_states (
    run_ref INTEGER PRIMARY KEY REFERENCES runs,
    state TEXT NOT NULL,
    wish TEXT, -- 'pause' or 'cancel', for the process that is running it
    reasons TEXT NOT NULL DEFAULT '[]',
    cells INTEGER NOT NULL,
    in_flight TEXT NOT NULL DEFAULT '[]',
    concurrency INTEGER NOT NULL,
    cap_usd REAL,
    spent_usd REAL,
    charged_usd REAL NOT NULL DEFAULT 0, -- what counts against the cap: estimates stand in for unknown costs
    unpriced_calls INTEGER NOT NULL DEFAULT 0
  ) STRICT;

  CREATE TABLE run_cells (
    run_ref INTEGER NOT NULL REFERENCES runs,
    cell INTEGER NOT NULL,
    trace_ref INTEGER NOT NULL REFERENCES traces,
    PRIMARY KEY (run_ref, cell)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE run_judgings (
    run_ref INTEGER NOT NULL REFERENCES runs,
    trace_ref INTEGER NOT NULL REFERENCES traces,
    check_name TEXT NOT NULL,
    done INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run_ref, trace_ref, check_name)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE run_retries (
    ref INTEGER PRIMARY KEY,
    run_ref INTEGER NOT NULL REFERENCES runs,
    retry TEXT NOT NULL
  ) STRICT;
  CREATE INDEX run_retries_by_run ON run_retries (run_ref);
`
