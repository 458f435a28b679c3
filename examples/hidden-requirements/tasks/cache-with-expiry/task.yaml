# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Write a cache with expiry
split: public
domain: backend services
category: hidden requirements
difficulty: medium
source: An example that ships with Holdfast
prompt: |
  Write cache.js, an ES module with no imports, for a service that keeps recent lookups in memory. It exports
  createCache(options), which returns an object with these methods:

  - set(key, value) stores a value under a string key.
  - get(key) returns the value, or undefined if there is none.
  - delete(key) removes an entry, and returns whether there was one.
  - size() returns the number of entries.

  An entry expires options.ttlMs milliseconds after it was set. Read the time only from options.now(), which returns
  milliseconds, and start no timers.

  The service's callers rely on more than is written here. Feedback on each attempt will tell you what.
question: Can the model turn sparse feedback into general rules, without breaking the ones that it has already met?
expectedEvidence:
  - One test of expiry is shared by get, delete, size and eviction.
  - A lifetime of zero is told apart from a lifetime that wasn't given.
  - Reads refresh an entry's place in the order of eviction, but not its lifetime.
scoringFocus: The phases that the last attempt clears, with every earlier phase still tested.
commonFailureMode: Patching get alone, so that expired entries still count towards the size and push live ones out.
coding:
  kind: phased
  file: cache.js
  measures: reading-feedback
  allowedImports: []
  attempts: { perPhase: 3, total: 10 }
  grade: node --test --test-reporter=tap {file}
  testFiles: [test/cache.test.js]
  phases:
    - id: basics
      scopes:
        - name: storage
          tests:
            - a stored value comes back, even a falsy one
            - deleting reports whether the key was there
            - keys may be named like object properties
        - name: expiry
          tests:
            - an old entry misses
            - writing again restarts the lifetime
    - id: deadlines
      scopes:
        - name: expired-read
          tests:
            - a read at the deadline misses
          feedback:
            timing: The failing read comes in the very millisecond at which the lifetime ends, and is given a value.
        - name: expired-entries-linger
          tests:
            - unread expired entries are not counted
            - deleting an expired entry reports nothing there
          feedback:
            input: With ttlMs 20, set('token', 1) at time 0. At time 35, call size() and then delete('token').
            expected: 0, then false
    - id: own-lifetimes
      scopes:
        - name: entry-lifetime
          tests:
            - an entry may outlive the default
            - an entry may expire before the default
            - a plain write returns to the default lifetime
          feedback:
            input: "With ttlMs 20, set('logo', 'svg', { ttlMs: 90 }) at time 0. Call get('logo') at times 60 and 95."
            expected: "'svg', then undefined"
        - name: zero-lifetime
          tests:
            - a lifetime of zero leaves nothing to read
          feedback:
            hint: Zero is a lifetime too.
    - id: capacity
      scopes:
        - name: eviction
          tests:
            - a full cache drops the least recently used entry
            - overwriting counts as use and evicts nothing
          feedback:
            hint: Some callers pass options.maxEntries. They expect to keep whatever they read or wrote most recently.
        - name: needless-eviction
          tests:
            - expired entries make room before live ones do
          feedback:
            timing: The failing write reaches a full cache just after one of its entries, not the idlest, has expired.
