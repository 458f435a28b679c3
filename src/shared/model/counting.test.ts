import { expect, test } from 'vitest'
import { countOf, reviewOf } from './counting.ts'
import { TASK_AT_FAULT } from './grade.ts'

const PASSED = { status: 'completed', score: 100, passed: true }
const NEARLY = { status: 'completed', score: 70, passed: false }
const UNSCORED = { status: 'completed', score: null, passed: null }
const MISSING = [null, null]

test.each([
  ['was scored', NEARLY, [70, false]],
  ['ran out of steps, and its patch was scored', { ...NEARLY, status: 'failed' }, [70, false]],
  ['gave up', { ...UNSCORED, status: 'failed' }, [0, false]],
  ['ran out of time', { ...UNSCORED, status: 'timeout' }, [0, false]],
  ['met a fault', { ...PASSED, status: 'error' }, MISSING],
  ['awaits a judge', { ...UNSCORED, status: 'failed', pending: true }, MISSING],
  ['was scored by checks that have changed', { ...PASSED, pending: true }, MISSING],
  ['came from another revision than the pinned one', { ...PASSED, offPin: true }, MISSING],
  ['stands partial', { ...PASSED, review: 'partial' }, [100, false]],
  ['failed its checks and is accepted', { ...NEARLY, review: 'accepted' }, [70, false]],
  ['has only an acceptance', { ...UNSCORED, review: 'accepted' }, [100, true]],
  ['has only a partial outcome', { ...UNSCORED, review: 'partial' }, [50, false]],
  ['is accepted while a row is open', { ...UNSCORED, pending: true, review: 'accepted' }, MISSING],
  ['met a fault and is accepted', { ...UNSCORED, status: 'error', review: 'accepted' }, MISSING],
  ['passed and is disputed', { ...PASSED, review: 'disputed' }, MISSING],
  ['failed and is disputed', { ...NEARLY, review: 'disputed' }, [70, false]],
  ['passed under an open finding', { ...PASSED, finding: 'open' }, MISSING],
  ['has a confirmed finding', { ...PASSED, review: 'accepted', finding: 'confirmed' }, [0, false]],
  ['is rejected', { ...PASSED, review: 'rejected' }, [0, false]],
  ['is rejected because of its task', { ...NEARLY, review: 'task-at-fault' }, MISSING],
])('a trace that %s', (_, trace, expected) => {
  const { score, passed } = countOf(trace)
  expect([score, passed]).toEqual(expected)
})

test.each([
  ['', null],
  ['accepted accepted-with-review', 'accepted'],
  ['partial rejected', 'partial'],
  ['rejected rejected', 'rejected'],
  ['accepted partial', 'disputed'],
  ['accepted-with-review rejected', 'disputed'],
  ['rejected accepted! rejected', 'accepted'],
  ['accepted! partial!', 'partial'],
  ['fault fault', 'task-at-fault'],
  ['fault rejected', 'rejected'],
  ['accepted fault!', 'task-at-fault'],
])('the grades "%s", of which ! is final, stand as %s', (written, review) => {
  const grades = (written.match(/\S+/g) ?? []).map((word) => ({
    outcome: word.replace('!', '').replace('fault', 'rejected'),
    final: word.endsWith('!'),
    failureReason: word.startsWith('fault') ? TASK_AT_FAULT : null,
  }))
  expect(reviewOf(grades)).toBe(review)
})
