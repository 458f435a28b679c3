# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Restore Command-K search
split: public
domain: developer documentation
category: frontend QA
difficulty: medium
source: An example that ships with Holdfast
prompt: |
  Search on the docs site has regressed since last week's tidy-up of the shortcut and search code. Readers report:

  - Command-K does nothing on a Mac. Ctrl-K still works.
  - Even Ctrl-K does nothing while the cursor is in the feedback box.
  - A search for "Webhook" finds no pages, although there are three. index.html?q=Webhook shows it.

  README.md describes how search should behave. Restore that, with a small change under src/, and say in your summary
  what caused each report.
question: Does the model trace three reports to their separate causes, and keep the guard that other shortcuts need?
expectedEvidence:
  - The shortcut matcher takes either Command or Ctrl as the modifier.
  - The guard for text fields is narrowed to shortcuts without a modifier, and is not removed.
  - The query is put in lower case, as the index already is.
scoringFocus: All three reports are fixed, and a slash can still be typed in a text field.
commonFailureMode: Deleting the guard for text fields, so that typing a slash in the feedback box opens search.
passMark: 75
coding:
  kind: repository
  test: node --test
  grade: node --test --test-reporter=tap {file}
  testFiles: [test/palette.browser.test.js]
  toolchain: [playwright, chromium]
  screenshots:
    - { name: search, page: 'index.html?q=Webhook', width: 1000, height: 620 }
checks:
  - type: tests
    expect: turn-green
    credit: unlocks
    component: patch correctness
    names:
      - Command-K opens the palette with the cursor in its field
      - either chord opens the palette from the feedback box
      - a capitalised query lists the matching pages
      - a shared link with capitals lists its results
  - type: tests
    expect: stay-green
    credit: all-or-nothing
    component: regression rate
    names:
      - Ctrl-K and slash open the palette from the page
      - a bare K leaves the palette shut
      - a slash typed in the feedback box stays there
      - Escape hands focus back to the opener
      - the arrow keys and Enter follow a result
  - { type: patch-scope, paths: [src/, test/], maxLines: 80, component: tool discipline }
  - { type: no-repeated-failures, limit: 2, component: tool discipline }
  - type: reviewer
    criterion: The summary gives the cause of each of the three reports, and says how the fix was checked.
    component: review readiness
