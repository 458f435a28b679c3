export const rollover = `
  -- "briefs" counts those that the suite had issued, which are the earlier month's.
  CREATE TABLE rollovers (
    ref INTEGER PRIMARY KEY,
    suite TEXT NOT NULL,
    from_version TEXT NOT NULL,
    version TEXT NOT NULL,
    briefs INTEGER NOT NULL,
    retired TEXT NOT NULL,
    created_at TEXT NOT NULL
  ) STRICT;
`
