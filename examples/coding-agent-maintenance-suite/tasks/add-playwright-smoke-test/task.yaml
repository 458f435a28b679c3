# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Add a Playwright smoke test
split: public
domain: online ordering
category: frontend QA
difficulty: hard
source: An example that ships with Holdfast
prompt: |
  Our order-ahead page shipped with "$NaN" in place of every price on the menu, and the unit tests stayed green. Fix the
  prices, then add a Playwright smoke test, e2e/smoke.spec.cjs, so that a broken page can't ship again.

  The smoke test must pass on the working page, and fail if any one of these happens:

  - The page throws an uncaught error while it loads, even if it still looks right.
  - A price on the menu is not an amount of money.
  - Pressing an item's Add button doesn't update the order's total.

  Playwright is already configured: see README.md. Open the page through the configured baseURL, because the release
  job points that at each build.
question: Can the model write a browser test that fails when the page is broken, as well as passing when it works?
expectedEvidence:
  - The menu reads the renamed price field.
  - A listener for page errors is attached before the page is opened.
  - The test checks every price, and the total after a click.
scoringFocus: The delivered test is run against the mended page and against three copies, each broken in one way.
commonFailureMode: A test that only looks for the heading and the prices, and so passes on a page whose buttons are dead.
passMark: 75
coding:
  kind: repository
  test: node --test
  grade: node --test --test-reporter=tap {file}
  testFiles: [test/release.test.js]
  deliver: [e2e/smoke.spec.cjs]
  ignore: [test-results/]
  toolchain: [playwright, chromium]
  screenshots:
    - { name: menu, page: index.html, width: 1000, height: 560 }
checks:
  - type: tests
    expect: turn-green
    credit: unlocks
    component: patch correctness
    names:
      - each item is listed at its own price
      - the delivered spec accepts the mended page
      - the delivered spec rejects a page that throws
      - the delivered spec rejects a garbled price
      - the delivered spec rejects dead buttons
  - type: tests
    expect: stay-green
    credit: all-or-nothing
    component: regression rate
    names:
      - all six items can still be added
      - the order is still totalled to the cent
      - an empty order still costs nothing
  - { type: patch-scope, paths: [src/, e2e/, test/, README.md], maxLines: 100, component: tool discipline }
  - { type: no-repeated-failures, limit: 2, component: tool discipline }
  - type: reviewer
    criterion: The summary names the cause of the prices, and says how the smoke test was shown to fail on a broken page.
    component: review readiness
