import type { traceMethods } from '#shared/api/traces.ts'
import type { Handlers } from '../context.ts'
import { saveDraft } from '../review/drafts.ts'
import { saveGrade } from '../review/grades.ts'
import { requireSuite } from '../suites/suites.ts'
import { countTraces, listTraces, neighboursOf, requireTrace } from './list.ts'
import { readPatch, readSteps, readTests, readTrace } from './read.ts'

export const traceHandlers: Handlers<typeof traceMethods> = {
  'traces.list': ({ db }, { suite, filter, after, limit }) =>
    listTraces(db(), requireSuite(db(), suite).id, filter, after, limit),

  'traces.count': ({ db }, { suite, filter }) => countTraces(db(), suite, filter),

  'traces.neighbours': ({ db }, { suite, filter, traceId }) => neighboursOf(db(), suite, filter, traceId),

  'traces.get': ({ db }, { traceId }) => db().snapshot((at) => readTrace(at, traceId)),

  'traces.steps': ({ db }, { traceId, after, limit }) => readSteps(db(), traceId, after, limit),

  'traces.patch': ({ db }, { traceId }) => readPatch(db(), traceId),

  'traces.tests': ({ db }, { traceId }) => readTests(db(), traceId),

  'grades.save': ({ write }, { traceId, ...grade }) =>
    write((tx) => saveGrade(tx, requireTrace(tx, traceId).ref, grade)),

  'grades.draft'({ db }, { traceId, draft }) {
    db().write((tx) => saveDraft(tx, requireTrace(tx, traceId).ref, draft))
    return null
  },
}
