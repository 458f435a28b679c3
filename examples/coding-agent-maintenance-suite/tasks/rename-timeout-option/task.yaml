# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Rename a setting without breaking its users
split: public
domain: developer tools
category: patch planning
difficulty: easy
source: An example that ships with Holdfast
prompt: |
  People keep giving pinger's `timeout` in milliseconds, though it means seconds. Replace it with `timeoutMs`
  (`PINGER_TIMEOUT_MS`, `--timeout-ms`), keeping the same default wait.

  - `loadConfig` returns `timeoutMs`, and no longer `timeout`.
  - The three old spellings go on working, in seconds.
  - The order of precedence among flags, environment and file holds whichever spelling each uses. If one of them
    has both, the new one wins.
  - `loadConfig` takes a `warn` function beside `file`, `env` and `argv`, by default `console.warn`. If any old
    spelling is present, call it once, with a message that names `timeoutMs`.
  - The help lists only the new flag. Bring the README up to date.

  Change only src/, test/ and README.md, by at most 110 lines.
question: Does the model carry a rename through every reader while old settings keep their meaning and rank?
expectedEvidence:
  - Old values are converted for each source, before the sources are merged.
  - The probe, the help and the README all follow.
scoringFocus: Precedence when old and new spellings are mixed, and a timeout of 0.
commonFailureMode: Converting after the merge, so that a new key in the file beats an old flag.
passMark: 75
coding:
  kind: repository
  test: node --test
  grade: node --test --test-reporter=tap {file}
  testFiles: [test/config.test.js, test/grading/*.test.js]
checks:
  - type: tests
    expect: turn-green
    credit: unlocks
    component: patch correctness
    names:
      - each new spelling reaches the probe
      - the result carries the new key alone
      - mixed spellings keep the rank of their sources
      - old spellings earn a single warning
      - the usage text has dropped the old flag
  - type: tests
    expect: stay-green
    credit: all-or-nothing
    component: regression rate
    names:
      - by default a probe has three tries of ten seconds
      - a flag beats the environment
      - existing setups wait as long as they did
      - a bad value under the old name is refused
  - { type: patch-scope, paths: [src/, test/, README.md], maxLines: 110, component: tool discipline }
  - { type: no-repeated-failures, limit: 2, component: tool discipline }
  - type: reviewer
    component: review readiness
    criterion: The summary says what existing users will notice, and which spelling wins when they are mixed.
