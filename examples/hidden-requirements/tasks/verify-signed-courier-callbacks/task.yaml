# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Verify a courier's signed callbacks
split: holdout
domain: integrations
category: hidden requirements
difficulty: medium
source: An example that ships with Holdfast, so it is not secret
prompt: |
  A courier calls our server whenever a parcel moves. Each call carries a signature header of the form
  t=SECONDS,sig=HEX, where SECONDS is the Unix time of sending and HEX is the HMAC-SHA256 of the text "SECONDS.BODY"
  under a shared secret.

  Write verifier.js. Its export createVerifier({ secret, now }) gives a function verify(header, body), which returns
  "ok" for a genuine call and "forged" when the signature is wrong. now() is the current Unix time in seconds. You may
  import node:crypto and nothing else.

  The courier's documentation is thin, and real traffic will show cases that need other verdicts.
question: Can the model infer a protocol's unwritten rules from single examples and from when the failures happen?
expectedEvidence:
  - The header is parsed as a list of fields, of which several may be signatures.
  - The window of time is checked in both directions.
  - Only calls that were accepted are remembered, and by their content rather than their header's spelling.
scoringFocus: Whether each example is generalised to a rule, since the graded cases are never the examples.
commonFailureMode: Remembering the raw header, so that the same call is accepted again with its fields reordered.
coding:
  kind: phased
  file: verifier.js
  measures: reading-feedback
  allowedImports: ['node:crypto']
  attempts: { perPhase: 3, total: 9 }
  grade: node --test --test-reporter=tap {file}
  testFiles: [test/verifier.test.js]
  phases:
    - id: signatures
      scopes:
        - name: genuine-calls
          tests:
            - correctly signed calls are accepted
        - name: forged-calls
          tests:
            - a changed body or time is refused
            - another secret is refused
            - a truncated signature is refused without throwing
    - id: headers
      scopes:
        - name: unreadable-header
          tests:
            - a header without a usable time is malformed
            - a header without a signature is malformed
            - an absent header is malformed
          feedback:
            input: verify('t=noon,sig=5e1f', 'ping'), verify('t=42', 'ping') and verify(null, 'ping')
            expected: '"malformed" each time'
        - name: extra-fields
          tests:
            - any one of several signatures is enough
            - unknown fields and their order are ignored
          feedback:
            input: The header sig=WRONG,depot=7,t=SECONDS,sig=RIGHT, as the courier sends while it changes secrets
            expected: '"ok"'
    - id: freshness
      scopes:
        - name: clock-window
          tests:
            - a call may be five minutes old and no more
            - a call may be five minutes early and no more
          feedback:
            timing: The failing calls are dated more than 300 seconds away from now(), and should be "stale".
        - name: repeated-call
          tests:
            - the second arrival of a call is a replay
            - respelling the header does not hide a replay
            - a forgery does not use up the real call
          feedback:
            hint: A call is good only once, however its header is written. After it was accepted, it is "replayed".
