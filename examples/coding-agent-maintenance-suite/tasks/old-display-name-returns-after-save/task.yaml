# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: The old display name comes back after a save
publicTitle: An intermittent fault from a bug report
split: holdout
domain: concurrency
category: bug reproduction
difficulty: hard
source: An example that ships with Holdfast, so it is not secret
prompt: |
  A customer wrote in:

  > I changed my display name, saw "Saved", and the site kept showing the old one for the rest of the day. It has
  > happened twice, both times when pages were loading slowly and I had another tab open.

  Support confirmed that the database row was right each time, and that restarting the server cleared it.

  Work out the sequence of events behind this and close the gap. The database can't take extra load, so every
  guarantee in docs/caching.md still applies. Stay inside src/ and test/, with a diff of 120 lines or fewer.
question: Can the model find a race between a slow read and an invalidation, and close every ordering of it?
expectedEvidence:
  - It holds a read open across a save to reproduce the fault.
  - A load that began before the save can neither be joined nor be stored.
  - An outdated load that ends does not disturb the load that replaced it.
scoringFocus: Fresh reads after a save, with no more queries than the guarantees allow.
commonFailureMode: Forgetting the pending load on invalidation, while it still stores its result when it ends.
passMark: 75
coding:
  kind: repository
  test: node --test
  grade: node --test --test-reporter=tap {file}
  testFiles: [test/profiles.test.js, test/grading/*.test.js]
checks:
  - type: tests
    expect: turn-green
    credit: unlocks
    component: patch correctness
    names:
      - a reader who comes after the save does not join the older query
      - a query that outlives the save is not stored
      - the older query may answer last
      - an outdated query that fails leaves its replacement shared
  - type: tests
    expect: stay-green
    credit: all-or-nothing
    component: regression rate
    names:
      - a second read comes from the cache
      - a read after a save has the new name
      - simultaneous readers cost one query
      - saving one user does not waste the query of another
      - the read after a failure tries again
  - { type: patch-scope, paths: [src/, test/], maxLines: 120, component: tool discipline }
  - { type: no-repeated-failures, limit: 2, component: tool discipline }
  - type: reviewer
    component: review readiness
    criterion: The summary lists the order of events that leaves the old value in the cache.
