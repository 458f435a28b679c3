export const mining = `
  -- Working state: what became of each commit that mining tried, so that it can go on where it stopped.
  CREATE TABLE mined_commits (
    suite TEXT NOT NULL,
    hash TEXT NOT NULL,
    settings TEXT NOT NULL,
    outcome TEXT NOT NULL,
    is_reviewed INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (suite, hash)
  ) STRICT;
`
