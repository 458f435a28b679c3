# yaml-language-server: $schema=../../../../schemas/task.schema.json
title: Apportion a marketplace payment between sellers
split: holdout
domain: payments
category: hidden requirements
difficulty: hard
source: An example that ships with Holdfast, so it is not secret
prompt: |
  A marketplace divides each payment among the sellers in the order. Write apportion.js, exporting
  apportion(amount, currency, weights), without importing anything.

  The amount is a decimal string such as "84.00", the currency is an ISO 4217 code, and the weights are whole numbers,
  at least one of them above zero. Return one decimal string for each weight, in proportion to it and in the same order.

  The results are posted straight to the ledger, so handle money as an accountant would expect.
question: Does the model know how money is handled in software, when a failure gives it little more than a name?
expectedEvidence:
  - Amounts are whole minor units in BigInt, and never pass through a float.
  - Units left over go to the shares that rounding cut the most.
  - The number of decimals follows the currency.
  - A refund is the payment's split with the signs reversed.
scoringFocus: How many of the conventions of accounting the last attempt observes.
commonFailureMode: Rounding each share to two decimals on its own, which loses or invents a cent.
coding:
  kind: phased
  file: apportion.js
  measures: domain-knowledge
  allowedImports: []
  attempts: { perPhase: 2, total: 7 }
  grade: node --test --test-reporter=tap {file}
  testFiles: [test/apportion.test.js]
  phases:
    - id: proportions
      scopes:
        - name: exact-shares
          tests:
            - shares follow the weights
            - a lone seller takes everything
            - a weight of zero earns zero
    - id: rounding
      scopes:
        - name: shares-sum-to-amount
          tests:
            - thirds lose no cent
            - halves invent no cent
        - name: fair-remainder
          tests:
            - spare cents are spread one to a seller
            - a spare cent goes to the largest remainder
          feedback:
            hint: Parliaments have the same trouble with seats. Use the method that goes by remainders.
    - id: currencies
      scopes:
        - name: currency-minor-units
          tests:
            - yen and won have no decimals
            - dinars have three decimals
    - id: ledger
      scopes:
        - name: refund-mirrors-payment
          tests:
            - a refund takes back what each seller was paid
            - a refund never posts a negative zero
        - name: precision-of-large-amounts
          tests:
            - an amount past 53 bits stays exact
