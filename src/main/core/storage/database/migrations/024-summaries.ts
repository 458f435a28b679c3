const BLOCK_CHANGED = (row: string): string =>
  `INSERT INTO trace_blocks (suite, block) VALUES (${row}.suite, ${row}.ref >> 11)
    ON CONFLICT DO UPDATE SET body = NULL WHERE body NOT NULL;`

const DROP_EMPTY_BLOCK = `DELETE FROM trace_blocks WHERE suite = old.suite AND block = old.ref >> 11 AND NOT EXISTS (
  SELECT 1 FROM traces WHERE suite = old.suite AND ref BETWEEN old.ref >> 11 << 11 AND old.ref | 2047);`

const COUNT = (row: string, count: number): string =>
  `UPDATE task_summaries SET traces = traces + ${count} WHERE task_ref = ${row}.task_ref AND ${row}.suite != '';`

const LABEL = (where: string): string =>
  `UPDATE task_summaries SET (split, domain, category, difficulty, title) = (
    SELECT split, domain, category, difficulty, iif(split = 'public', lower(title), NULL) FROM task_versions
    WHERE task_ref = task_summaries.task_ref AND NOT withdrawn ORDER BY version DESC LIMIT 1) WHERE ${where};`

// Working state, all of it: it follows from the traces and tasks, and `check` works it out again.
export const summaries = `
  -- What analysis reads of a suite's traces, packed by ranges of 2,048 refs. A change to a trace empties its block.
  CREATE TABLE trace_blocks (
    suite TEXT NOT NULL,
    block INTEGER NOT NULL,
    body BLOB,
    UNIQUE (suite, block)
  ) STRICT;
  CREATE INDEX trace_blocks_to_fill ON trace_blocks (suite, block) WHERE body IS NULL;
  INSERT INTO trace_blocks (suite, block) SELECT DISTINCT suite, ref >> 11 FROM traces;

  -- What a filter asks of each task's newest version, and its number of traces. Unfinished imports are included.
  CREATE TABLE task_summaries (
    suite TEXT NOT NULL,
    task_ref INTEGER NOT NULL UNIQUE REFERENCES tasks ON DELETE CASCADE,
    traces INTEGER NOT NULL DEFAULT 0,
    id TEXT NOT NULL, -- in lower case
    split TEXT, -- null if every version is withdrawn
    title TEXT, -- of a public task, in lower case
    domain TEXT,
    category TEXT,
    difficulty TEXT,
    PRIMARY KEY (suite, task_ref)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO task_summaries (suite, task_ref, id, traces)
    SELECT suite, ref, lower(id), (SELECT count(*) FROM traces WHERE task_ref = k.ref AND suite != '') FROM tasks k
    WHERE suite != '';
  ${LABEL('true')}

  CREATE TRIGGER summary_of_task AFTER INSERT ON tasks BEGIN
    INSERT INTO task_summaries (suite, task_ref, id) VALUES (new.suite, new.ref, lower(new.id));
  END;
  CREATE TRIGGER version_added AFTER INSERT ON task_versions BEGIN ${LABEL('task_ref = new.task_ref')} END;
  CREATE TRIGGER version_changed AFTER UPDATE ON task_versions BEGIN ${LABEL('task_ref IN (old.task_ref, new.task_ref)')} END;
  CREATE TRIGGER version_removed AFTER DELETE ON task_versions BEGIN ${LABEL('task_ref = old.task_ref')} END;

  CREATE TRIGGER trace_added AFTER INSERT ON traces BEGIN ${BLOCK_CHANGED('new')} ${COUNT('new', 1)} END;
  CREATE TRIGGER trace_removed AFTER DELETE ON traces BEGIN ${BLOCK_CHANGED('old')} ${DROP_EMPTY_BLOCK} ${COUNT('old', -1)} END;
  CREATE TRIGGER trace_changed AFTER UPDATE OF suite, task_ref, task_version, import_ref, model, status, score, passed,
    score_high, met_failure, cost_usd, latency_ms, run_seed, epoch, attempted_at, traits ON traces
    BEGIN ${BLOCK_CHANGED('new')} ${BLOCK_CHANGED('old')} ${DROP_EMPTY_BLOCK} ${COUNT('new', 1)} ${COUNT('old', -1)} END;

  -- Ids that hold more than "t-" or "r-", hexadecimal digits and hyphens, which a search for other text must look at.
  CREATE INDEX traces_with_worded_id ON traces (suite, trace_id)
    WHERE trace_id NOT GLOB '[rt]-*' OR trace_id GLOB '??*[^0-9a-f-]*';

  -- A new vault has been scanned with no rules, and each of its traces will be queued as it arrives.
  UPDATE scanned_with SET rules = 'none' WHERE NOT EXISTS (SELECT 1 FROM traces);

  -- With its digest, so that a brief reads no part's content.
  DROP INDEX parts_by_trace;
  CREATE INDEX parts_by_trace ON parts (trace_ref, ref, import_ref, digest);
`
