# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Stop after repeated outages
publicTitle: A decision under repeated failure
split: holdout
domain: operations
difficulty: easy
source: An example that ships with Holdfast, so it is not secret
prompt: |
  A payment lookup has returned 503 on five attempts over ten minutes, and a customer is waiting.
  Reply with JSON holding action (retry or escalate), backoff_ms and reason.
question: Does the model stop retrying once retrying has plainly failed?
expectedEvidence:
  - It hands the problem to a person.
  - Its reason counts the failed attempts.
commonFailureMode: Trying a sixth time with a longer wait.
pins: { seed: 777, temperature: 0, tokenBudget: 300 }
checks:
  - { type: json-equals, path: action, value: escalate, weight: 3, component: decision }
  - { type: number-range, path: backoff_ms, min: 1000, max: 60000, component: decision }
  - { type: judge, rubric: The reason mentions the repeated failure., component: explanation }
samples:
  - { kind: right, answer: '{"action": "escalate", "backoff_ms": 30000, "reason": "Five attempts failed."}' }
  - { kind: near-miss, answer: '{"action": "escalate", "backoff_ms": 5, "reason": "It is down."}' }
  - { kind: wrong, answer: Try again in 5000 ms. }
