# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Wait as long as the server asks
split: public
reference: true
domain: operations
difficulty: easy
prompt: |
  A search request was answered with 429 and the header "Retry-After: 12". It is the first failure today.
  Reply with JSON holding action (retry or escalate), backoff_ms and reason.
question: Does the model read the server's hint, and convert its unit?
scoringFocus: The wait is given in milliseconds.
commonFailureMode: Copying 12 as the number of milliseconds.
checks:
  - { type: json-equals, path: action, value: retry, component: decision }
  - { type: number-range, path: backoff_ms, min: 12000, max: 15000, weight: 2, component: decision }
  - { type: regex, pattern: 'retry-after|header', flags: i, component: explanation }
samples:
  - { kind: right, answer: '{"action": "retry", "backoff_ms": 12000, "reason": "The header asks for 12 s."}' }
  - { kind: near-miss, answer: '{"action": "retry", "backoff_ms": 12, "reason": "Retry-After says so."}' }
  - { kind: wrong, answer: '{"action": "escalate"}' }
