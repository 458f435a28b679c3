# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Fit the billing page on a narrow phone
split: holdout
domain: billing
category: frontend QA
difficulty: medium
source: An example that ships with Holdfast, so it is not secret
prompt: |
  Customers who open their billing page on a phone have to drag it sideways to see what they owe. Design wants this at
  widths from 320 to 480 pixels:

  - The page itself never scrolls sideways.
  - The four figures at the top sit two by two.
  - The invoice table keeps all its columns, and scrolls inside its own card.
  - The transfer reference wraps, so that all of it can be read.

  From 1024 pixels up, the layout must stay as it is. Only the stylesheets should need to change.
question: Does the model find why each box refuses to shrink, or does it only hide what sticks out?
expectedEvidence:
  - The main grid track may shrink below the width of its content.
  - The table's wrapper scrolls, and the reference may break anywhere.
  - The two-column rule for the figures applies to narrow screens only.
scoringFocus: Measured layout in a browser, at both ends of the phone range and on a desktop.
commonFailureMode: Hiding the page's overflow, which removes the scroll bar and puts the amounts out of reach.
passMark: 75
coding:
  kind: repository
  test: node --test
  grade: node --test --test-reporter=tap {file}
  testFiles: [test/layout.browser.test.js]
  toolchain: [playwright, chromium]
  screenshots:
    - { name: phone, page: index.html, width: 390, height: 780 }
checks:
  - type: tests
    expect: turn-green
    credit: unlocks
    component: patch correctness
    names:
      - no card reaches past the edge of a phone
      - the figures form two rows of two on a phone
      - the last invoice column can be scrolled into view within its card
      - the whole transfer reference is inside its card
  - type: tests
    expect: stay-green
    credit: all-or-nothing
    component: regression rate
    names:
      - a phone still gets all six invoice columns
      - a desktop keeps the figures in one row
      - a desktop keeps the menu beside the content
      - the table fills its card on a desktop
  - { type: patch-scope, paths: [styles/, test/], maxLines: 60, component: tool discipline }
  - { type: no-repeated-failures, limit: 2, component: tool discipline }
  - type: reviewer
    criterion: The summary explains what made the page wider than the screen, and names the widths that were checked.
    component: review readiness
