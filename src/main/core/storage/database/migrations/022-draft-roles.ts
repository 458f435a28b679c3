export const draftRoles = `
  -- A lead's unfinished final grade is kept apart from their own grade's draft.
  CREATE TABLE drafts_by_role (
    trace_ref INTEGER NOT NULL REFERENCES traces,
    draft TEXT NOT NULL,
    final INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (trace_ref, final)
  ) STRICT;
  INSERT INTO drafts_by_role SELECT trace_ref, draft, EXISTS (
    SELECT 1 FROM queue_items i JOIN queues q ON q.ref = i.queue_ref WHERE i.trace_ref = d.trace_ref AND q.kind = 'adjudicate'
  ) FROM drafts d;
  DROP TABLE drafts;
  ALTER TABLE drafts_by_role RENAME TO drafts;
`
