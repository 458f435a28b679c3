export const places = `
  -- Where the windows have been, for Back and for the next start.
  CREATE TABLE places (
    ref INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    place TEXT NOT NULL
  ) STRICT;
`
