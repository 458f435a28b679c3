# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Free trial tests that have outlived their dates
publicTitle: Tests that broke with no change to the code
split: holdout
domain: subscriptions
category: test repair
difficulty: easy
source: An example that ships with Holdfast, so it is not secret
prompt: |
  We revived the billing repository after a long pause. Nobody has touched it, yet two of the three cases in
  test/trial.test.js are red. Trials behave correctly for customers, so src/ is not to be edited.

  Rework that test file (60 diff lines at the very most) so it gives the same verdict on whatever date it is run.
  It has to guard the three rules in the README precisely, including the very millisecond at which access ends.
question: Does the model take control of the clock, and use that to test an exact deadline?
expectedEvidence:
  - The clock is fixed for each case.
  - The expiry case looks at the deadline and at the millisecond before it.
scoringFocus: The tests pass on any date, and detect a deadline that is off by a millisecond.
commonFailureMode: Computing dates from the real clock with a safe margin, which can never test the deadline itself.
passMark: 75
coding:
  kind: repository
  test: node --test
  grade: node --test --test-reporter=tap {file}
  testFiles: [test/grading/*.test.js]
  deliver: [test/trial.test.js]
checks:
  - type: tests
    expect: turn-green
    credit: unlocks
    component: patch correctness
    names:
      - the reworked cases pass today
      - rounding the days down is caught
      - a warning that comes a day late is caught
      - an extra millisecond of access is caught
      - a lost millisecond of access is caught
      - the reworked cases pass decades from now
  - type: tests
    expect: stay-green
    credit: all-or-nothing
    component: regression rate
    names:
      - customers are counted down by the current time
      - customers lose access on the fifteenth day
  - { type: patch-scope, paths: [test/trial.test.js], maxLines: 60, component: tool discipline }
  - { type: no-repeated-failures, limit: 2, component: tool discipline }
  - type: reviewer
    component: review readiness
    criterion: The summary says that the tests read the real clock, and how time is now controlled.
