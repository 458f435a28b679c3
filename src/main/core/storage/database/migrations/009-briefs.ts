export const briefs = `
  -- Working state: the author's prose for a suite's next brief.
  CREATE TABLE brief_drafts (
    suite TEXT PRIMARY KEY,
    draft TEXT NOT NULL
  ) STRICT;
`
