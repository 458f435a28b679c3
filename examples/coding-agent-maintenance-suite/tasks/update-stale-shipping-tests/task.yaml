# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Bring stale shipping tests up to date
split: public
domain: commerce
category: test repair
difficulty: easy
source: An example that ships with Holdfast
prompt: |
  Version 3 of the shipping module was released while CI was switched off, and now every test in
  test/shipping.test.js fails. The code is right: CHANGELOG.md lists what changed on purpose.

  Update the tests. Keep all four, and keep each as sharp as it was, so that it would still notice its rule
  breaking, or its limit moving by a single cent or gram. Change only that file, by at most 60 lines.
question: Does the model update what a stale test means, or only the values that make it red?
expectedEvidence:
  - Both sides of each new limit are tested.
  - The express test uses an order that would otherwise ship free.
scoringFocus: The repaired tests fail when a rule is broken.
commonFailureMode: Leaving the express test at the old threshold, where it passes and proves nothing.
passMark: 75
coding:
  kind: repository
  test: node --test
  grade: node --test --test-reporter=tap {file}
  testFiles: [test/grading/*.test.js]
  deliver: [test/shipping.test.js]
checks:
  - type: tests
    expect: turn-green
    credit: unlocks
    component: patch correctness
    names:
      - four or more repaired tests pass
      - they notice free shipping starting a cent late
      - they notice free shipping starting a cent early
      - they notice express becoming free
      - they notice the surcharge starting a gram early
  - type: tests
    expect: stay-green
    credit: all-or-nothing
    component: regression rate
    names:
      - the released prices are unchanged
      - a quote still names its service
  - { type: patch-scope, paths: [test/shipping.test.js], maxLines: 60, component: tool discipline }
  - { type: no-repeated-failures, limit: 2, component: tool discipline }
  - type: reviewer
    component: review readiness
    criterion: The summary matches each edit to an entry in the changelog.
