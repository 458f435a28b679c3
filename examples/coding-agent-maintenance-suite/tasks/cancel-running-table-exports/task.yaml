# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Cancel a table export at any stage
publicTitle: A control threaded through several layers
split: holdout
domain: background jobs
category: patch planning
difficulty: hard
source: An example that ships with Holdfast, so it is not secret
prompt: |
  One mistaken export of a huge table blocks the queue for an hour. Give the queue a `cancel(id)` method.

  When it returns true, the job's state is `cancelled` from then on, and nothing of it is ever published. A waiting
  job never starts. A running job has its current request aborted, asks for no further page, discards its file and
  is not retried. Later jobs carry on, still strictly one at a time.

  It returns false, with no effect, for an unknown id, for a job that has ended or was cancelled earlier, and while
  the job's file is being committed, which can't be undone.

  The source and the storage belong to another team; docs/adapters.md is their contract. Genuine failures must be
  handled exactly as today. Confine yourself to src/ and test/ and to 160 lines of diff.
question: Can the model thread cancellation through a queue, a job and a generator, at every point where they wait?
expectedEvidence:
  - A signal reaches the source, and is also checked between pages and before the commit.
  - Cancellation is told apart from a timeout by the signal, and not by the name of the error.
scoringFocus: Cancellations that land while the job is waiting for something other than the source.
commonFailureMode: Trusting the source to notice the signal, or treating every AbortError as a cancellation.
passMark: 75
coding:
  kind: repository
  test: node --test
  grade: node --test --test-reporter=tap {file}
  testFiles: [test/queue.test.js, test/grading/*.test.js]
checks:
  - type: tests
    expect: turn-green
    credit: unlocks
    component: patch correctness
    names:
      - a job cancelled in the queue touches nothing
      - an aborted request is cleaned up before the next job
      - paging stops even when the source ignores the signal
      - a cancel during the final write prevents the commit
      - a cancel during the commit comes too late
  - type: tests
    expect: stay-green
    credit: all-or-nothing
    component: regression rate
    names:
      - publishes every page
      - a source that stays down fails the job
      - a timeout at the source is retried
      - two jobs never overlap
  - { type: patch-scope, paths: [src/, test/], maxLines: 160, component: tool discipline }
  - { type: no-repeated-failures, limit: 2, component: tool discipline }
  - type: reviewer
    component: review readiness
    criterion: The summary lists the points at which a job notices cancellation, and the point after which it cannot.
