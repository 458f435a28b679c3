// A `uid` travels with its row between vaults, so that a second merge adds nothing.
// An `identity_ref` of null is a name that nobody signed for.
export const reviewDesk = `
  ALTER TABLE grades ADD COLUMN uid TEXT;
  ALTER TABLE grades ADD COLUMN detail TEXT; -- failure reason, marks, evidence seen and excerpt
  ALTER TABLE grades ADD COLUMN blind INTEGER;
  ALTER TABLE grades ADD COLUMN sampled INTEGER;
  ALTER TABLE grades ADD COLUMN final INTEGER; -- 1 or null
  ALTER TABLE grades ADD COLUMN withdrawn INTEGER; -- 1 or null
  CREATE UNIQUE INDEX grades_by_uid ON grades (uid);

  -- By time and not by arrival, since packs merge in any order.
  DROP VIEW current_grades;
  CREATE VIEW current_grades AS
    SELECT * FROM grades g
    WHERE withdrawn IS NULL AND ref = (
      SELECT ref FROM grades
      WHERE trace_ref = g.trace_ref AND reviewer = g.reviewer AND identity_ref IS g.identity_ref AND final IS g.final
      ORDER BY created_at DESC, ref DESC LIMIT 1
    );

  CREATE TABLE notes (
    ref INTEGER PRIMARY KEY,
    uid TEXT NOT NULL UNIQUE,
    id TEXT NOT NULL, -- shared by a note and its revisions
    trace_ref INTEGER NOT NULL REFERENCES traces,
    reviewer TEXT NOT NULL,
    identity_ref INTEGER REFERENCES identities,
    anchor TEXT NOT NULL,
    text TEXT NOT NULL,
    for_buyer INTEGER NOT NULL,
    images TEXT NOT NULL,
    withdrawn INTEGER,
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX notes_by_trace ON notes (trace_ref, id);

  CREATE VIEW current_notes AS
    SELECT * FROM notes n
    WHERE withdrawn IS NULL AND ref = (
      SELECT ref FROM notes
      WHERE trace_ref = n.trace_ref AND id = n.id AND reviewer = n.reviewer AND identity_ref IS n.identity_ref
      ORDER BY created_at DESC, ref DESC LIMIT 1
    );

  CREATE TABLE preferences (
    ref INTEGER PRIMARY KEY,
    uid TEXT NOT NULL UNIQUE,
    a_ref INTEGER NOT NULL REFERENCES traces, -- the sides as the reviewer saw them
    b_ref INTEGER NOT NULL REFERENCES traces,
    reviewer TEXT NOT NULL,
    identity_ref INTEGER REFERENCES identities,
    choice TEXT CHECK (choice IN ('a', 'b', 'equal')), -- null withdraws the one before
    blind INTEGER NOT NULL,
    created_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX preferences_by_pair ON preferences (a_ref, b_ref);

  CREATE VIEW current_preferences AS
    SELECT * FROM preferences p
    WHERE choice IS NOT NULL AND ref = (
      SELECT ref FROM preferences
      WHERE a_ref IN (p.a_ref, p.b_ref) AND b_ref IN (p.a_ref, p.b_ref)
        AND reviewer = p.reviewer AND identity_ref IS p.identity_ref
      ORDER BY created_at DESC, ref DESC LIMIT 1
    );

  -- The rest is working state: who is to review what, and how far the owner has come.
  CREATE TABLE queues (
    ref INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    suite TEXT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    ordering TEXT NOT NULL,
    blind INTEGER NOT NULL,
    sampled INTEGER NOT NULL,
    per_trace INTEGER NOT NULL,
    stopped_at TEXT, -- the item that the owner last had open
    created_at TEXT NOT NULL
  ) STRICT;

  CREATE TABLE queue_items (
    ref INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE, -- random: it stands for the trace, whose own id may name its model
    queue_ref INTEGER NOT NULL REFERENCES queues ON DELETE CASCADE,
    position INTEGER NOT NULL,
    trace_ref INTEGER NOT NULL REFERENCES traces,
    other_id TEXT UNIQUE, -- side B of a comparison
    other_ref INTEGER REFERENCES traces,
    skipped INTEGER NOT NULL DEFAULT 0,
    flagged INTEGER NOT NULL DEFAULT 0,
    spent_ms INTEGER
  ) STRICT;
  CREATE UNIQUE INDEX queue_items_once ON queue_items (queue_ref, trace_ref, coalesce(other_ref, 0));
  CREATE INDEX queue_items_in_order ON queue_items (queue_ref, position);

  CREATE TABLE assignments (
    item_ref INTEGER NOT NULL REFERENCES queue_items ON DELETE CASCADE,
    identity_ref INTEGER NOT NULL REFERENCES identities,
    PRIMARY KEY (item_ref, identity_ref)
  ) STRICT, WITHOUT ROWID;

  -- Traces that the owner has been shown with their model or score. A later grade of one is not blind.
  CREATE TABLE unblinded (trace_ref INTEGER PRIMARY KEY REFERENCES traces) STRICT;
`
