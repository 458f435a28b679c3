export const teams = `
  CREATE TABLE enrolments (
    ref INTEGER PRIMARY KEY,
    identity_ref INTEGER NOT NULL UNIQUE REFERENCES identities,
    identity TEXT NOT NULL, -- as its owner signed it
    created_at TEXT NOT NULL
  ) STRICT;

  CREATE TABLE packs (
    ref INTEGER PRIMARY KEY,
    event TEXT NOT NULL, -- made, opened, returned or merged
    digest TEXT NOT NULL, -- of what was signed
    identity_ref INTEGER NOT NULL REFERENCES identities,
    suite TEXT NOT NULL,
    traces INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    UNIQUE (event, digest)
  ) STRICT;

  CREATE TABLE sent_traces (
    ref INTEGER PRIMARY KEY,
    alias TEXT NOT NULL UNIQUE, -- its id in the reviewer's vault, since its own may name its model
    identity_ref INTEGER NOT NULL REFERENCES identities,
    trace_ref INTEGER NOT NULL REFERENCES traces,
    hidden TEXT, -- what a blind pack withheld: each field's value and salt
    sampled INTEGER NOT NULL,
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX sent_traces_by_reviewer ON sent_traces (identity_ref, trace_ref);

  CREATE TABLE received_traces (
    ref INTEGER PRIMARY KEY,
    trace_ref INTEGER NOT NULL UNIQUE REFERENCES traces,
    identity_ref INTEGER NOT NULL REFERENCES identities,
    digests TEXT -- of what a blind pack withheld
  ) STRICT;
`
