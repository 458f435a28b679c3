# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Rebuild a job queue for shell scripts
split: public
domain: command-line tools
category: program reconstruction
difficulty: medium
source: An example that ships with Holdfast
prompt: |
  Our scripts depend on a small job queue called spool, whose source has been lost. Rebuild it as spool.mjs, for Node
  with no dependencies.

  SPEC.md says what it does, but not every detail. Use the query tool to run the original and find out the rest. Your
  version must give the same output, error messages, exit codes and queue file, also when several copies run at once.
question: Does the model probe a black box at its edges, or stop once the ordinary commands look right?
expectedEvidence:
  - Queries of failures, limits and a damaged queue, as well as of each command.
  - The lock is created exclusively, and released when a command fails.
  - The queue file is replaced in one step.
scoringFocus: Exact agreement with the reference, with each of the six groups of cases worth the same.
commonFailureMode: Inventing error messages and exit codes that one query would have given.
coding:
  kind: reconstruction
  reference:
    run: node "$REFERENCE/spool.mjs"
    sha256: a9b838d0f1b52e41d097a83a0fe8879805948c8ec1d2d03f9b8ecffaa8c3a084
  test: node --check spool.mjs
  build: node --check spool.mjs
  install: cp *.mjs "$PREFIX"
  run: node "$PREFIX/spool.mjs"
  cases:
    - name: help prints one line of usage
      group: interface
      steps: [{ args: [help] }]
    - name: a missing or unknown command is refused
      group: interface
      steps: [{ args: [] }, { args: [purge] }]
    - name: several words make one job
      group: interface
      steps: [{ args: [add, resize, the, banner] }, { args: [list] }]
    - name: a dash reads jobs from standard input
      group: interface
      steps: [{ args: [add, --priority, '7', '-'], stdin: "pack\nlabel\n" }, { args: [list] }]
    - name: the listing can be narrowed to a state
      group: interface
      files: &busy
        spool.json: |
          {"nextId":9,"jobs":[
            {"id":3,"state":"dead","priority":9,"failures":3,"text":"sync mirror"},
            {"id":5,"state":"running","priority":5,"failures":0,"text":"build index"},
            {"id":6,"state":"running","priority":2,"failures":2,"text":"send digest"},
            {"id":8,"state":"waiting","priority":4,"failures":0,"text":"prune logs"}]}
      steps: [{ args: [list, running] }, { args: [list, dead] }]

    - name: the first job creates the queue file
      group: files
      steps: [{ args: [add, 'say "hello"'] }]
      keep: [spool.json, spool.lock]
    - name: listing an absent queue creates nothing
      group: files
      steps: [{ args: [list] }]
      keep: [spool.json]
    - name: a queue from another tool is rewritten compactly
      group: files
      files: *busy
      steps: [{ args: [take] }]
      keep: [spool.json]
    - name: a truncated queue file is left alone
      group: files
      files: { spool.json: '{"nextId":4,"jobs":[{"id":' }
      steps: [{ args: [add, retry] }]
      keep: [spool.json, spool.lock]
    - name: valid JSON of the wrong shape is damage too
      group: files
      files: { spool.json: '{"tasks":[]}' }
      steps: [{ args: [list] }]

    - name: taking from an empty queue has its own exit code
      group: errors
      steps: [{ args: [take] }]
      keep: [spool.json, spool.lock]
    - name: an unknown id is named
      group: errors
      files: *busy
      steps: [{ args: [done, '4'] }]
    - name: only a running job can be settled
      group: errors
      files: *busy
      steps: [{ args: [done, '8'] }, { args: [fail, '3'] }]
      keep: [spool.json]
    - name: an id must be a number
      group: errors
      steps: [{ args: [fail, latest] }]
    - name: an unknown state is refused
      group: errors
      steps: [{ args: [list, finished] }]

    - name: a higher priority jumps the queue
      group: state
      steps: [{ args: [add, routine] }, { args: [add, --priority, '8', urgent] }, { args: [take] }]
    - name: equal priorities leave in order of arrival
      group: state
      steps: [{ args: [add, '-'], stdin: "wash\ndry\n" }, { args: [take] }, { args: [take] }]
    - name: a finished job's id is not reused
      group: state
      files: { spool.json: '{"nextId":2,"jobs":[{"id":1,"state":"running","priority":5,"failures":0,"text":"old"}]}' }
      steps: [{ args: [done, '1'] }, { args: [add, new] }]
      keep: [spool.json]
    - name: a failed job is handed out again
      group: state
      files: *busy
      steps: [{ args: [fail, '5'] }, { args: [take] }]
    - name: the third failure is the last
      group: state
      files: *busy
      steps: [{ args: [fail, '6'] }, { args: [list, dead] }]

    - name: the lowest and highest priorities are accepted
      group: boundaries
      steps: [{ args: [add, --priority, '1', low] }, { args: [add, --priority, '9', high] }]
      keep: [spool.json]
    - name: priorities just out of range are refused
      group: boundaries
      steps: [{ args: [add, --priority, '0', low] }, { args: [add, --priority, '10', high] }]
    - name: the text limit counts characters
      group: boundaries
      steps:
        - { args: [add, 📦12345678901234567890123456789012345678901234567890123456789] }
        - { args: [add, x123456789012345678901234567890123456789012345678901234567890] }
    - name: white space is collapsed and blank lines are skipped
      group: boundaries
      steps: [{ args: [add, '-'], stdin: "  trim \t me\r\n\n \nlast" }]
      keep: [spool.json]

    - name: parallel producers each get an id
      group: concurrency
      steps:
        - together: [{ args: [add, ping] }, { args: [add, ping] }, { args: [add, ping] }]
      keep: [spool.json, spool.lock]
    - name: one job goes to only one of two workers
      group: concurrency
      files: *busy
      steps:
        - together: [{ args: [take] }, { args: [take] }]
      keep: [spool.json]
    - name: two jobs settled at once are both recorded
      group: concurrency
      files: *busy
      steps:
        - together: [{ args: [done, '5'] }, { args: [done, '6'] }]
      keep: [spool.json]
    - name: a held lock stops an impatient writer but not a reader
      group: concurrency
      files: { spool.lock: '' }
      steps: [{ args: [--no-wait, add, later] }, { args: [list] }]
      keep: [spool.json, spool.lock]
