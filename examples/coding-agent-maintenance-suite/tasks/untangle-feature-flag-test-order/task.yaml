# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Untangle feature flag tests that depend on their order
publicTitle: Tests that interfere with each other
split: holdout
domain: release engineering
category: test repair
difficulty: medium
source: An example that ships with Holdfast, so it is not secret
prompt: |
  Someone sorted the cases in test/flags.test.js differently and the last one turned red, with no change to the
  registry. That matters beyond today: CI is about to shard by test name, so a case may run alone or after any other.

  Make the three cases independent. Their names must stay, because the shard map refers to them, and so must what
  they verify. The registry's behaviour is relied on in production and is off limits; your diff should be confined
  to the test file and fit in 50 lines.
question: Does the model remove shared state between tests, or only find an order in which they pass?
expectedEvidence:
  - Each case starts from a known registry.
  - It runs a case alone, with --test-name-pattern.
scoringFocus: Every case passes by itself and still detects its fault.
commonFailureMode: Moving the red case up, which leaves two cases relying on the first.
passMark: 75
coding:
  kind: repository
  test: node --test
  grade: node --test --test-reporter=tap {file}
  testFiles: [test/grading/*.test.js]
  deliver: [test/flags.test.js]
checks:
  - type: tests
    expect: turn-green
    credit: unlocks
    component: patch correctness
    names:
      - the cases pass together
      - an ignored opt-out is detected
      - a silent redefinition is detected
      - each case passes in a process of its own
  - type: tests
    expect: stay-green
    credit: all-or-nothing
    component: regression rate
    names:
      - reading an override does not use it up
      - the registry rejects typos and duplicates
  - { type: patch-scope, paths: [test/flags.test.js], maxLines: 50, component: tool discipline }
  - { type: no-repeated-failures, limit: 2, component: tool discipline }
  - type: reviewer
    component: review readiness
    criterion: The summary names the shared state, and says how independence was checked.
