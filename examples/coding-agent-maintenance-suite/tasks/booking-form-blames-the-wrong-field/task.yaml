# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Put a booking form's errors on the right fields
split: holdout
domain: hospitality
category: frontend QA
difficulty: medium
source: An example that ships with Holdfast, so it is not secret
prompt: |
  Guests are giving up on the table booking form. One wrote in: "It told me that my name wasn't an email address. I
  corrected my email and pressed the button again, and the red text was still there." Another, who uses a screen
  reader, heard no errors at all.

  This saved draft reproduces the first complaint:
  index.html?name=Book+club&email=club.example.com&guests=14

  Make the form's error states follow docs/forms.md. The validation rules themselves are right.
question: Does the model treat an error as a state to enter and leave, for sighted guests and screen readers alike?
expectedEvidence:
  - Errors are matched to inputs by name, not by their place in the list.
  - Every field is reset on each check.
  - The error's id is added to aria-describedby beside the hint's, and is taken out again.
scoringFocus: Each message, attribute and focus move that the form guidelines describe, over repeated submissions.
commonFailureMode: Overwriting aria-describedby with the error's id, which cuts the field off from its hint.
passMark: 75
coding:
  kind: repository
  test: node --test
  grade: node --test --test-reporter=tap {file}
  testFiles: [test/errors.browser.test.js]
  toolchain: [playwright, chromium]
  screenshots:
    - { name: draft, page: 'index.html?name=Book+club&email=club.example.com&guests=14', width: 820, height: 700 }
checks:
  - type: tests
    expect: turn-green
    credit: unlocks
    component: patch correctness
    names:
      - a restored draft shows each message under its own field
      - a corrected field loses its message and its mark
      - a screen reader is given the message while it applies
      - a refused submission focuses the first faulty field
  - type: tests
    expect: stay-green
    credit: all-or-nothing
    component: regression rate
    names:
      - an untouched form shows no errors
      - hints are still announced after a refusal
      - a refusal keeps what the guest typed
      - a valid booking is confirmed
  - { type: patch-scope, paths: [src/, test/, index.html], maxLines: 90, component: tool discipline }
  - { type: no-repeated-failures, limit: 2, component: tool discipline }
  - type: reviewer
    criterion: The summary explains why messages landed on other fields, and what a screen reader now announces.
    component: review readiness
