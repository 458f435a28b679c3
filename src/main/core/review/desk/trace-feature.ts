import { maskedTrace, mayShow, requireShown } from '#core/benchmark/holdouts/mask.ts'
import { decideRow, overrideRow } from '#core/benchmark/scoring/decide.ts'
import { requireTrace, summaryOf } from '#core/benchmark/traces/list.ts'
import { readCalls, readPatch, readSteps, readTests } from '#core/benchmark/traces/read.ts'
import { readRecorded } from '#core/benchmark/traces/recorded.ts'
import { siftSteps } from '#core/benchmark/traces/sift.ts'
import { canonicalJson } from '#core/lib/signing/canonical.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Context } from '#core/storage/features/context.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import { mergeDrafts } from '#shared/model/merge-drafts.ts'
import { draftOf, saveDraft } from '../grades/drafts.ts'
import { refuseIfReceived } from '../grades/received.ts'
import { saveAndShow } from '../grades/show-grade.ts'
import { traceBehind } from '../queues/items.ts'
import { readReviewedTrace } from '../traces/reviewed-trace.ts'
import { noteUnblinded } from '../traces/unblinded.ts'

export const traceViewFeature = {
  methods: {
    'traces.get'(context, { traceId }) {
      const trace = context.db().snapshot((at) => readReviewedTrace(at, traceId))
      // Even a masked holdout shows its model and points.
      noteUnblinded(context.db(), trace)
      return mayShow(context, trace.suite, trace.task) ? trace : maskedTrace(trace)
    },

    'traces.steps': (context, { traceId, after, limit }) =>
      readSteps(unmasked(context, traceId), traceId, after, limit),

    'traces.sift': (context, params) => siftSteps(unmasked(context, params.traceId), params),

    'traces.patch': (context, { traceId }) => readPatch(unmasked(context, traceId), traceId),

    'traces.calls': (context, { traceId }) => readCalls(unmasked(context, traceId), traceId),

    'traces.tests': (context, { traceId }) => readTests(unmasked(context, traceId), traceId),

    'traces.playback': (context, { traceId }) =>
      readRecorded(unmasked(context, traceId), requireTrace(context.db(), traceId).ref),

    'traces.decide'({ write }, decision) {
      write((tx) => {
        refuseIfReceived(tx, requireTrace(tx, decision.traceId).ref)
        decideRow(tx, decision)
      })
      return null
    },

    'traces.override'({ write }, decision) {
      write((tx) => {
        refuseIfReceived(tx, requireTrace(tx, decision.traceId).ref)
        overrideRow(tx, decision)
      })
      return null
    },

    'grades.save': (context, { traceId, ...grade }) => saveAndShow(context, traceId, grade),

    'grades.draft': ({ db }, { traceId, draft, final, after }) =>
      db().write((tx) => {
        const { ref } = traceBehind(tx, traceId)
        const stored = draftOf(tx, ref, final)
        const isOthers =
          stored !== null &&
          after !== undefined &&
          ![after, draft].some((each) => canonicalJson(each) === canonicalJson(stored))
        const merged = isOthers ? (draft ? mergeDrafts(after, draft, stored) : stored) : null
        saveDraft(tx, ref, merged ?? draft, final)
        return merged
      }),
  },
} satisfies Feature

function unmasked(context: Context, traceId: string): ReadDb {
  const { suite, ref } = requireTrace(context.db(), traceId)
  requireShown(context, suite, summaryOf(context.db(), ref).task)
  return context.db()
}
