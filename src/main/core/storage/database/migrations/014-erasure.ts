export const erasure = `
  CREATE TABLE erasures (
    ref INTEGER PRIMARY KEY,
    trace_ref INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    reason TEXT NOT NULL,
    remains TEXT NOT NULL, -- the digest of what is left of each part, grade and note
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX erasures_by_trace ON erasures (trace_ref);
`
