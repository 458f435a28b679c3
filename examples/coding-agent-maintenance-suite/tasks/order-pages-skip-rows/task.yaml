# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Orders go missing between pages
split: public
domain: web services
category: bug reproduction
difficulty: medium
source: An example that ships with Holdfast
prompt: |
  From a merchant's support ticket:

  > Our nightly sync pages through the orders endpoint. On ordinary days it matches the dashboard. On the day of
  > our flash sale the dashboard showed 412 orders and the sync got 397. With a smaller page size we lose more.

  Find out why and fix it, keeping the promises in the README.

  Add a regression test as test/missing-orders.test.js. It should stand alone, go through `listOrders`, fail on the
  code as it is now and pass with your fix. Change only src/ and test/, by at most 90 lines.
question: Can the model get from a vague report to a tie in a pagination key, and prove it with a test?
expectedEvidence:
  - A test puts orders of the same second on both sides of a page break.
  - The sort and the cursor use the same unique key.
scoringFocus: Every order is listed once, even while the table changes, and the new test detects the old fault.
commonFailureMode: >-
  Switching to offsets, which repeats rows when an order arrives, or a test whose timestamps all differ.
passMark: 75
coding:
  kind: repository
  test: node --test
  grade: node --test --test-reporter=tap {file}
  testFiles: [test/orders.test.js, test/grading/*.test.js]
  deliver: [test/missing-orders.test.js]
checks:
  - type: tests
    expect: turn-green
    credit: unlocks
    component: patch correctness
    names:
      - a burst longer than a page is listed once
      - ties hold when the database reorders its rows
      - a burst continues after the last row seen is deleted
      - the delivered test passes on the patched code
      - the delivered test fails on the faulty code
  - type: tests
    expect: stay-green
    credit: all-or-nothing
    component: regression rate
    names:
      - pages run from newest to oldest
      - refuses a damaged cursor
      - an order that arrives between pages repeats nothing
      - an empty table is one empty page
  - { type: patch-scope, paths: [src/, test/], maxLines: 90, component: tool discipline }
  - { type: no-repeated-failures, limit: 2, component: tool discipline }
  - type: reviewer
    component: review readiness
    criterion: The summary explains why only busy days lose orders, and what the new test reproduces.
