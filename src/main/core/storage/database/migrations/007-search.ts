// Working state, all of it: it is derived from the rows on the chains, and holds no copy of their text.
export const search = `
  -- How far along the links, and along the steps of the next, the index has come.
  CREATE TABLE search_progress (link INTEGER NOT NULL, step INTEGER NOT NULL) STRICT;
  INSERT INTO search_progress VALUES (0, 0);

  CREATE TABLE search_passages (
    ref INTEGER PRIMARY KEY, -- its trace's ref, shifted left by 24 bits, plus a count; the index's rowid
    kind TEXT NOT NULL,
    subject INTEGER NOT NULL, -- a part, grade or note
    step INTEGER NOT NULL
  ) STRICT;

  -- Trigrams find a piece of an identifier, punctuation, and scripts that put no space between words.
  CREATE VIRTUAL TABLE search_index USING fts5 (
    text, content = '', contentless_delete = 1, detail = none, tokenize = 'trigram case_sensitive 1'
  );
`
