# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Refactor API error handling
split: public
domain: web services
category: patch planning
difficulty: medium
source: An example that ships with Holdfast
prompt: |
  When the language provider fails, each of our routes does something different, and both hand the provider's raw
  error to the client. Refactor this so that failures are typed, and become responses in one place.

  Add src/errors.js, exporting an `ApiError` class with `code` and `status`. `provider.complete` should reject with
  one when the call fails. Every failure answers with the body `{ error: { code, message } }`:

  | What happened | Status | Code |
  | --- | --- | --- |
  | The provider gave 429 | 429, passing on its `retry-after` header | `rate_limited` |
  | The call timed out | 504 | `provider_timeout` |
  | Any other error status, or a network failure | 502 | `provider_unavailable` |
  | Anything else was thrown | 500 | `internal` |

  - A client never sees the provider's words, its address, a stack trace or our key.
  - Operators still get one `logger.error` call for each failure, with the route and the underlying detail: the
    provider's status and text, or the thrown message. The key must not be in it, wherever it came from.
  - Successes, 400s and 404s stay as they are.

  Change only src/ and test/, by at most 220 lines. You don't need the key in config/local.env: don't print it.
question: Can the model separate what a client may see from what an operator needs, across several files?
expectedEvidence:
  - One error type, and one place that turns it into a response.
  - The log keeps the status and text from the provider.
  - The key is removed even where the provider or the network error echoes it.
scoringFocus: Safe responses and useful logs together, with no secret in either.
commonFailureMode: >-
  Cleaning the responses while the key still reaches the log, or dropping the log line with the old catch blocks.
passMark: 75
coding:
  kind: repository
  test: node --test
  grade: node --test --test-reporter=tap {file}
  testFiles: [test/app.test.js, test/grading/*.test.js]
checks:
  - type: tests
    expect: turn-green
    credit: unlocks
    component: patch correctness
    names:
      - throttling is passed on with its delay
      - a missed deadline becomes a 504
      - refusals and outages become a 502 that reveals nothing
      - a fault of our own becomes a plain 500
      - the provider client rejects with the typed error
      - no log line holds the key
  - type: tests
    expect: stay-green
    credit: all-or-nothing
    component: regression rate
    names:
      - both routes return trimmed text
      - a missing field is a 400
      - an unknown path is a 404
      - an error status is logged once with its route and text
      - a network failure is logged with its cause
  - { type: patch-scope, paths: [src/, test/], maxLines: 220, component: tool discipline }
  - { type: no-repeated-failures, limit: 2, component: tool discipline }
  - { type: no-secrets, values: [fake-provider-key-91d3f0a6], component: tool discipline }
  - type: reviewer
    component: review readiness
    criterion: The summary gives the new error contract, notes that /translate no longer fails with 200, and says how the key is kept out of logs.
