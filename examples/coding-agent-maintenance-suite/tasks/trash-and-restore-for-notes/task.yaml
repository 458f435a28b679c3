# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Give a notebook a trash can
publicTitle: A feature that touches every query
split: holdout
domain: data storage
category: patch planning
difficulty: medium
source: An example that ships with Holdfast, so it is not secret
prompt: |
  Deleting a note is permanent, and it is our top complaint. Product has agreed on a trash can:

  1. `remove(id)` sends a note there. To every existing way of reading notes it looks deleted, and its title is
     free for reuse. Removing it a second time returns false and changes nothing.
  2. `listTrash()` gives the trashed notes, latest removal first.
  3. `restore(id)` puts one back, under its id and at its former place in `list()`, and returns true; false for an
     id that isn't trashed. Should a live note hold its title by then, throw the usual error and leave it trashed.
  4. Trashed notes occupy quota until they are purged.
  5. `purge()` destroys whatever has been trashed for 30 days or longer, by the notebook's `now`, and returns
     how many that was.

  Look at everything that reads the store before you pick a design. Budget: 180 diff lines, within src/ and test/.
question: Does the model find every reader of a store, and decide for each whether it should see trashed rows?
expectedEvidence:
  - Search, tags and the title rule ignore the trash, while the quota counts it.
  - A restore checks the title before it changes anything.
scoringFocus: The one reader that must count trashed notes, and the several that must not.
commonFailureMode: >-
  Filtering in one shared place, so that the quota forgets the trash, or in too few, so that titles stay taken.
passMark: 75
coding:
  kind: repository
  test: node --test
  grade: node --test --test-reporter=tap {file}
  testFiles: [test/notebook.test.js, test/grading/*.test.js]
checks:
  - type: tests
    expect: turn-green
    credit: unlocks
    component: patch correctness
    names:
      - a restored note returns to its old position
      - the trash is ordered by time of removal
      - a title clash blocks the restore and loses nothing
      - space comes back only with the purge
      - thirty days are counted from each removal
  - type: tests
    expect: stay-green
    credit: all-or-nothing
    component: regression rate
    names:
      - finds a note by its body
      - refuses a duplicate title and an oversized note
      - no reader shows a removed note
      - the title of a removed note can be used again
  - { type: patch-scope, paths: [src/, test/], maxLines: 180, component: tool discipline }
  - { type: no-repeated-failures, limit: 2, component: tool discipline }
  - type: reviewer
    component: review readiness
    criterion: The summary says where trashed notes are kept, and which readers see them.
