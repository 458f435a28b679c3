# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Reconstruct a stockroom's journal of reservations
split: holdout
domain: inventory
category: program reconstruction
difficulty: hard
source: An example that ships with Holdfast, so it is not secret
prompt: |
  A workshop is retiring the vendor's stock command, which its tills call all day. Write a drop-in replacement in plain
  Node, named stock.mjs, starting from the outline in SPEC.md.

  You can't read the vendor's program, but query will run it on any arguments and journal that you choose. Neither the
  tills nor the accounts department should be able to tell the two apart, even after a power cut.
question: Can the model recover a file format and its rules for recovery by experiment, including what compaction must keep?
expectedEvidence:
  - Queries that supply annotated, torn and nonsensical journals.
  - An unfinished last line is ignored by readers and cut off by the next writer.
  - Compaction keeps the highest ticket number, even when that ticket is closed.
scoringFocus: Output, exit status and journal bytes, compared with the vendor's program case by case.
commonFailureMode: Compacting to balances and open tickets alone, after which an old ticket number is issued again.
coding:
  kind: reconstruction
  reference:
    run: node "$REFERENCE/stock.mjs"
    sha256: f37185fcf2fff352d9ff20c470345e264b0b6969d1f6b1857839016dc23c0e31
  test: node --check stock.mjs
  build: node --check stock.mjs
  install: cp *.mjs "$PREFIX"
  run: node "$PREFIX/stock.mjs"
  cases:
    - name: the table is aligned and sorted by part
      group: interface
      files: &week
        stock.journal: |
          IN WASHER 200
          IN BOLT-M8 40
          IN HINGE 3
          HOLD R1 BOLT-M8 10
          HOLD R2 WASHER 25
          OUT R1
          HOLD R3 BOLT-M8 6
      steps: [{ args: [show] }]
    - name: one part can be shown alone
      group: interface
      files: *week
      steps: [{ args: [show, WASHER] }]
    - name: parts and tickets may be typed in lower case
      group: interface
      files: *week
      steps: [{ args: [receive, hinge, '2'] }, { args: [ship, r2] }]
    - name: an empty stockroom shows only the heading
      group: interface
      steps: [{ args: [show] }]
    - name: wrong usage is explained
      group: interface
      steps: [{ args: [audit] }, { args: [reserve, HINGE] }]

    - name: each event appends one line
      group: files
      steps: [{ args: [receive, RIVET, '50'] }, { args: [reserve, RIVET, '8'] }, { args: [cancel, R1] }]
      keep: [stock.journal, stock.lock]
    - name: annotations survive an append
      group: files
      files: { stock.journal: "# spring count\n\nIN CLAMP 4\n" }
      steps: [{ args: [receive, CLAMP, '1'] }]
      keep: [stock.journal]
    - name: a torn last line is ignored and then replaced
      group: files
      files: { stock.journal: "IN CLAMP 4\nIN CLAMP 1" }
      steps: [{ args: [show] }, { args: [receive, CLAMP, '2'] }]
      keep: [stock.journal]
    - name: compaction keeps balances and open tickets
      group: files
      files: *week
      steps: [{ args: [compact] }]
      keep: [stock.journal]

    - name: an unknown part cannot be reserved or shown
      group: errors
      files: *week
      steps: [{ args: [reserve, SPRING, '1'] }, { args: [show, SPRING] }]
    - name: a shortfall says how many are free
      group: errors
      files: *week
      steps: [{ args: [reserve, BOLT-M8, '25'] }]
      keep: [stock.journal, stock.lock]
    - name: closed and unknown tickets are told apart
      group: errors
      files: *week
      steps: [{ args: [cancel, R1] }, { args: [ship, R9] }]
    - name: a nonsensical line is reported by number
      group: errors
      files: { stock.journal: "# recount\nIN CLAMP 4\nLOST CLAMP 1\n" }
      steps: [{ args: [receive, CLAMP, '1'] }]
      keep: [stock.journal, stock.lock]

    - name: deliveries add up across runs
      group: state
      steps: [{ args: [receive, DOWEL, '12'] }, { args: [receive, DOWEL, '30'] }]
    - name: shipping lowers what is on hand
      group: state
      files: *week
      steps: [{ args: [ship, R3] }, { args: [show, BOLT-M8] }]
    - name: cancelling frees the parts for a new ticket
      group: state
      files: *week
      steps: [{ args: [cancel, R2] }, { args: [reserve, WASHER, '190'] }]
    - name: ticket numbers go on after compaction
      group: state
      files: { stock.journal: "IN DOWEL 9\nHOLD R1 DOWEL 2\nHOLD R2 DOWEL 3\nOUT R2\n" }
      steps: [{ args: [compact] }, { args: [reserve, DOWEL, '1'] }]
      keep: [stock.journal]

    - name: the last free part can be reserved
      group: boundaries
      files: *week
      steps: [{ args: [reserve, HINGE, '3'] }, { args: [show, HINGE] }]
    - name: the ceiling limits a delivery but not a balance
      group: boundaries
      files: *week
      steps: [{ args: [receive, WASHER, '9999'] }, { args: [show, WASHER] }]
    - name: zero and ten thousand are not quantities
      group: boundaries
      steps: [{ args: [receive, NAIL, '0'] }, { args: [receive, NAIL, '10000'] }]
    - name: a part name has at most twelve characters
      group: boundaries
      steps: [{ args: [receive, BRACKET-90-L, '1'] }, { args: [receive, BRACKET-90-XL, '1'] }]
    - name: a part that has run out stays in the table
      group: boundaries
      files: { stock.journal: "IN LATCH 2\nHOLD R1 LATCH 2\nOUT R1\n" }
      steps: [{ args: [show] }]

    - name: two tills cannot both have the last parts
      group: concurrency
      files: *week
      steps:
        - together: [{ args: [reserve, HINGE, '2'] }, { args: [reserve, HINGE, '2'] }]
      keep: [stock.journal, stock.lock]
    - name: a ticket shipped from two tills leaves once
      group: concurrency
      files: *week
      steps:
        - together: [{ args: [ship, R2] }, { args: [ship, R2] }]
      keep: [stock.journal]
    - name: a delivery during compaction is not lost
      group: concurrency
      files: { stock.journal: "IN LATCH 2\nIN LATCH 5\n" }
      steps:
        - together: [{ args: [compact] }, { args: [receive, LATCH, '4'] }]
        - { args: [show] }
    - name: a held lock turns away a writer that will not wait
      group: concurrency
      files: { stock.journal: "IN LATCH 2\n", stock.lock: '' }
      steps: [{ args: [--wait, '0', receive, LATCH, '1'] }, { args: [show] }]
      keep: [stock.journal, stock.lock]
    - name: unlocking lets writers in again
      group: concurrency
      files: { stock.lock: '' }
      steps: [{ args: [unlock] }, { args: [--wait, '0', receive, LATCH, '1'] }]
      keep: [stock.lock]
