# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Make the status board readable in its dark theme
split: holdout
domain: operations
category: frontend QA
difficulty: medium
source: An example that ships with Holdfast, so it is not secret
prompt: |
  An accessibility audit failed our status board for contrast. With the dark theme on (index.html?theme=dark), the
  auditor could barely make out the state badges, the grey details under each service, or the incident notice.

  Bring every piece of text up to the contrast that THEMING.md requires, however the visitor came by the dark theme.
  The light theme passed and is signed off, so its colours must not move.
question: Does the model mend the theme's tokens, on both routes into the dark theme, and leave the light theme alone?
expectedEvidence:
  - The misspelt token for muted text is corrected.
  - The badges' text and the notice's background become tokens with dark values.
  - The block for the system's preference gets the same values as the block for the explicit choice.
scoringFocus: Contrast ratios computed from the colours that the browser resolves, in each theme.
commonFailureMode: Mending only the explicit dark theme, so that visitors whose system is dark still can't read the page.
passMark: 75
coding:
  kind: repository
  test: node --test
  grade: node --test --test-reporter=tap {file}
  testFiles: [test/contrast.browser.test.js]
  toolchain: [playwright, chromium]
  screenshots:
    - { name: dark, page: 'index.html?theme=dark', width: 900, height: 620 }
checks:
  - type: tests
    expect: turn-green
    credit: unlocks
    component: patch correctness
    names:
      - badges are legible when dark is chosen
      - service details are legible when dark is chosen
      - the incident notice is legible when dark is chosen
      - all text is legible when the system is dark
  - type: tests
    expect: stay-green
    credit: all-or-nothing
    component: regression rate
    names:
      - the light palette is exactly as signed off
      - choosing light overrides a dark system
      - the three states keep distinct colours in the dark
      - headings and service names stay legible in the dark
  - { type: patch-scope, paths: [css/, test/, THEMING.md], maxLines: 100, component: tool discipline }
  - { type: no-repeated-failures, limit: 2, component: tool discipline }
  - type: reviewer
    criterion: The summary says why each kind of text was unreadable, and gives the contrast that it now has.
    component: review readiness
