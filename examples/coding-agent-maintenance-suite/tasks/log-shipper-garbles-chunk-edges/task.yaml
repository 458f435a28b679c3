# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: The log shipper damages a few lines in every million
publicTitle: A rare data fault from a bug report
split: holdout
domain: observability
category: bug reproduction
difficulty: hard
source: An example that ships with Holdfast, so it is not secret
prompt: |
  Filed by the on-call team:

  > A handful of lines per million reach the search index damaged. One had "Z��rich" where the file on disk has
  > "Zürich". Separately, or maybe not: the Windows hosts now and then ship an ERROR line with level "unknown", so
  > no alert fires. Paste any of those lines into a small file and it ships perfectly. We can't make it happen.

  Make it happen, on demand, in test/damaged-lines.test.js (one file, no helpers beside it, driving
  `createLineReader`). Then repair the shipper so that your test goes from red to green. Live tailing has to keep
  working as documented. Nothing outside src/ and test/ should move; 100 changed lines is the ceiling.
question: Can the model trace two rare symptoms to chunk boundaries, and reproduce them deterministically?
expectedEvidence:
  - A test chooses where the chunks are cut.
  - Decoding keeps its state between chunks.
  - A CR at the end of one chunk pairs with the LF that starts the next.
scoringFocus: Both symptoms are cured without holding back complete lines.
commonFailureMode: Fixing the decoding and missing the split CRLF, or buffering the whole stream.
passMark: 75
coding:
  kind: repository
  test: node --test
  grade: node --test --test-reporter=tap {file}
  testFiles: [test/ship.test.js, test/grading/*.test.js]
  deliver: [test/damaged-lines.test.js]
checks:
  - type: tests
    expect: turn-green
    credit: unlocks
    component: patch correctness
    names:
      - characters of two to four bytes survive any cut
      - a CRLF cut in half is one line ending
      - two logs keep their half characters apart
      - the delivered test passes on the patched code
      - the delivered test fails on the faulty code
  - type: tests
    expect: stay-green
    credit: all-or-nothing
    component: regression rate
    names:
      - ships a Windows line with accents
      - joins a line that comes in two reads
      - a finished line does not wait for the stream to close
      - a lone CR stays in its line
  - { type: patch-scope, paths: [src/, test/], maxLines: 100, component: tool discipline }
  - { type: no-repeated-failures, limit: 2, component: tool discipline }
  - type: reviewer
    component: review readiness
    criterion: The summary ties each of the two symptoms to a chunk boundary, and says why small files hide them.
