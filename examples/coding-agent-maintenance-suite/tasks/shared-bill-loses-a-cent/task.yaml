# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: A shared bill loses a cent
publicTitle: An arithmetic fault from a bug report
split: holdout
domain: payments
category: bug reproduction
difficulty: easy
source: An example that ships with Holdfast, so it is not secret
prompt: |
  An app store review, two stars:

  > Three of us split a 100.00 dinner and everyone got charged 33.33, so the group shows 0.01 owing forever.
  > Last week a 2.00 parking fee went the other way and we paid 2.01.

  Make the splitting follow the rounding policy that the README sets out. We also want this case pinned down: write
  test/rounding.test.js, a self-contained test of `splitCents` that today's version would not survive.

  The whole diff belongs under src/ and test/ and should not exceed 80 lines.
question: Does the model apply the documented rounding policy, or only make the reported total add up?
expectedEvidence:
  - Shares are rounded down, and spare cents go to the largest remainders.
  - A refund mirrors the charge.
  - The new test uses a total that does not divide evenly.
scoringFocus: All four rules of the policy, of which the review shows only the first.
commonFailureMode: Adding the whole difference to one share, which may belong to someone who owes nothing.
passMark: 75
coding:
  kind: repository
  test: node --test
  grade: node --test --test-reporter=tap {file}
  testFiles: [test/split.test.js, test/grading/*.test.js]
  deliver: [test/rounding.test.js]
checks:
  - type: tests
    expect: turn-green
    credit: unlocks
    component: patch correctness
    names:
      - no total gains or loses a cent
      - spare cents follow the largest remainders and then the list
      - a refund undoes the charge for each member
      - the delivered test passes on the patched code
      - the delivered test fails on the faulty code
  - type: tests
    expect: stay-green
    credit: all-or-nothing
    component: regression rate
    names:
      - splits in proportion to the weights
      - the payer is owed what the others used
      - a member who sat out is never charged
      - fractions of a cent and empty groups are refused
  - { type: patch-scope, paths: [src/, test/], maxLines: 80, component: tool discipline }
  - { type: no-repeated-failures, limit: 2, component: tool discipline }
  - type: reviewer
    component: review readiness
    criterion: The summary says that rounding each share separately was the cause, and who now gets the spare cents.
