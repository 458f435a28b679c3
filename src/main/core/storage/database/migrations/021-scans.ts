export const scans = `
  -- Working state: traces that the rules have yet to read. A trace that changes meanwhile gets a later turn.
  CREATE TABLE unscanned (
    trace_ref INTEGER PRIMARY KEY REFERENCES traces ON DELETE CASCADE,
    turn INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE TABLE scanned_with (rules TEXT NOT NULL) STRICT;
  INSERT INTO scanned_with VALUES ('');

  -- That a rule or a question has read a trace. Samples for review are taken in the order of the draws.
  CREATE TABLE scans (
    trace_ref INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    kind TEXT NOT NULL,
    draw INTEGER NOT NULL DEFAULT (random() >> 20),
    is_sampled INTEGER NOT NULL DEFAULT 0,
    reason TEXT,
    PRIMARY KEY (trace_ref, kind)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE questions (
    suite TEXT NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (suite, kind)
  ) STRICT;
`
