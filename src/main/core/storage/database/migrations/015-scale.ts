const RESULT = (row: string): string =>
  `CASE WHEN ${row}.status = 'error' THEN 'error' WHEN ${row}.passed = 1 THEN 'passed'
    WHEN ${row}.passed = 0 THEN 'not-passed' ELSE 'unscored' END`

const KEY = (row: string): string =>
  `coalesce((SELECT ref FROM pending_imports WHERE ref = ${row}.import_ref), 0),
    ${row}.suite, coalesce(${row}.model, x''), ${row}.status, ${RESULT(row)}`

const ADD = (row: string, count: number): string =>
  `INSERT INTO trace_counts VALUES (${KEY(row)}, ${count}) ON CONFLICT DO UPDATE SET traces = traces + ${count};`

const DROP_EMPTY = 'DELETE FROM trace_counts WHERE traces = 0;'

// Working state, all of it: it is derived from the parts, so that nothing which sums up a suite reads them.
export const scale = `
  ALTER TABLE traces ADD COLUMN attempted_at TEXT;
  ALTER TABLE traces ADD COLUMN traits TEXT; -- null only until a vault of an earlier format has been filled
  CREATE INDEX traces_without_traits ON traces (ref) WHERE traits IS NULL;

  -- The rare rows, which a list or a brief would otherwise have to look far for.
  CREATE INDEX traces_without_score ON traces (suite) WHERE score IS NULL;
  CREATE INDEX traces_by_status ON traces (suite, status) WHERE status != 'completed';
  CREATE INDEX parts_by_reviewers ON parts (trace_ref) WHERE slot = 'score' AND origin ->> 'format' = 'reviewer';

  -- Removing a trace looks for it in every table that may point to one.
  CREATE INDEX run_cells_by_trace ON run_cells (trace_ref);
  CREATE INDEX run_judgings_by_trace ON run_judgings (trace_ref);
  CREATE INDEX queue_items_by_trace ON queue_items (trace_ref);
  CREATE INDEX queue_items_by_other ON queue_items (other_ref);
  CREATE INDEX preferences_by_second ON preferences (b_ref);
  CREATE INDEX sent_traces_by_trace ON sent_traces (trace_ref);

  CREATE TABLE trace_counts (
    pending_ref INTEGER NOT NULL, -- the import that still hides these traces, or 0
    suite TEXT NOT NULL,
    model ANY NOT NULL, -- an empty blob where there is none, since a key can't be null
    status TEXT NOT NULL,
    result TEXT NOT NULL,
    traces INTEGER NOT NULL,
    PRIMARY KEY (pending_ref, suite, model, status, result)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO trace_counts SELECT ${KEY('t')}, count(*) FROM traces t GROUP BY 1, 2, 3, 4, 5;

  CREATE TRIGGER count_added AFTER INSERT ON traces BEGIN ${ADD('new', 1)} END;
  CREATE TRIGGER count_removed AFTER DELETE ON traces BEGIN ${ADD('old', -1)} ${DROP_EMPTY} END;
  CREATE TRIGGER count_changed AFTER UPDATE OF import_ref, suite, model, status, passed ON traces
    BEGIN ${ADD('new', 1)} ${ADD('old', -1)} ${DROP_EMPTY} END;
  CREATE TRIGGER count_shown AFTER DELETE ON pending_imports BEGIN
    INSERT INTO trace_counts SELECT 0, suite, model, status, result, traces FROM trace_counts WHERE pending_ref = old.ref
      ON CONFLICT DO UPDATE SET traces = traces + excluded.traces;
    DELETE FROM trace_counts WHERE pending_ref = old.ref;
  END;
`
