export const findings = `
  -- What was noticed in a trace, once for each kind. A scan can make these rows again, so they are on no chain.
  CREATE TABLE findings (
    trace_ref INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    origin TEXT NOT NULL CHECK (origin IN ('grading', 'rule', 'question', 'reviewer')),
    step INTEGER,
    quote TEXT NOT NULL,
    cause TEXT NOT NULL,
    obtained INTEGER,
    PRIMARY KEY (trace_ref, kind)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX findings_by_id ON findings (id);
  CREATE INDEX findings_by_kind ON findings (kind);

  -- A person's word on whether a trace shows a kind. The latest stands.
  CREATE TABLE finding_decisions (
    ref INTEGER PRIMARY KEY,
    trace_ref INTEGER NOT NULL REFERENCES traces,
    kind TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('open', 'confirmed', 'dismissed')),
    reviewer TEXT NOT NULL,
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX finding_decisions_by_trace ON finding_decisions (trace_ref, kind);

  CREATE VIEW standing_findings AS SELECT f.*, coalesce(
    (SELECT state FROM finding_decisions d WHERE d.trace_ref = f.trace_ref AND d.kind = f.kind ORDER BY ref DESC LIMIT 1),
    'open') AS state
  FROM findings f;
`
