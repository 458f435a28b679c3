# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Find the first fault in a log
split: holdout
domain: operations
difficulty: medium
source: An example that ships with Holdfast, so it is not secret
prompt: Which service failed first in the attached log? Answer with its name alone.
files: [deploy.log]
commonFailureMode: Naming the loudest service, whose errors only follow from the first.
checks:
  - { type: equals, value: ledger-cache, ignoreCase: true }
samples:
  - { kind: right, answer: ledger-cache }
  - { kind: wrong, answer: checkout }
