const KEY = (row: string): string =>
  `coalesce((SELECT ref FROM pending_imports WHERE ref = ${row}.import_ref), 0),
    ${row}.suite, coalesce(${row}.model, x''), ${row}.status, ${row}.result`

const ADD = (row: string, count: number): string =>
  `INSERT INTO trace_counts VALUES (${KEY(row)}, ${count}) ON CONFLICT DO UPDATE SET traces = traces + ${count};`

const DROP_EMPTY = 'DELETE FROM trace_counts WHERE traces = 0;'

// Working state, all of it. Emptying `traits` has every trace summed up again when the vault is next opened.
export const counting = `
  DROP TRIGGER count_added;
  DROP TRIGGER count_removed;
  DROP TRIGGER count_changed;

  ALTER TABLE traces ADD COLUMN result TEXT NOT NULL DEFAULT 'unscored'; -- with its grades, for lists to filter by
  UPDATE traces SET traits = NULL, result = CASE WHEN status = 'error' THEN 'error' WHEN passed = 1 THEN 'passed'
    WHEN passed = 0 THEN 'not-passed' ELSE 'unscored' END;
  CREATE INDEX traces_without_result ON traces (suite) WHERE result = 'unscored';

  CREATE TRIGGER count_added AFTER INSERT ON traces BEGIN ${ADD('new', 1)} END;
  CREATE TRIGGER count_removed AFTER DELETE ON traces BEGIN ${ADD('old', -1)} ${DROP_EMPTY} END;
  CREATE TRIGGER count_changed AFTER UPDATE OF import_ref, suite, model, status, result ON traces
    BEGIN ${ADD('new', 1)} ${ADD('old', -1)} ${DROP_EMPTY} END;

  -- The ref of the suite's newest trace at the time, which tells the traces that came after.
  ALTER TABLE rollovers ADD COLUMN last_trace INTEGER NOT NULL DEFAULT 0;
  UPDATE rollovers SET last_trace = coalesce((
    SELECT ref FROM traces t WHERE suite = rollovers.suite
      AND (SELECT min(created_at) FROM parts WHERE trace_ref = t.ref) <= rollovers.created_at
    ORDER BY ref DESC LIMIT 1), 0);

  -- The comparison that was last chosen in the window.
  CREATE TABLE selections (
    suite TEXT PRIMARY KEY,
    selection TEXT NOT NULL
  ) STRICT;
`
