import { maskedTrace, mayShow } from '#core/benchmark/holdouts/mask.ts'
import type { Context } from '#core/storage/features/context.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { DeskTrace } from '#shared/model/queue.ts'
import { markTrace } from '../findings/decide.ts'
import { draftOf } from '../grades/drafts.ts'
import { gradeRecord } from '../grades/grades.ts'
import { preferenceRecord } from '../grades/preferences.ts'
import { noteRecord } from '../notes/notes.ts'
import { isSubmitted, requireItem, traceBehind } from '../queues/items.ts'
import { type BlindView, blindView, criteriaOf } from '../traces/blind.ts'
import { readReviewedTrace } from '../traces/reviewed-trace.ts'
import { noteUnblinded } from '../traces/unblinded.ts'
import { attachImage, located, removeNote, saveNote } from './save-note.ts'

export const deskFeature = {
  methods: {
    'queues.trace': (context, { item, unblind }) => deskTrace(context, item, unblind),

    'queues.steps': (context, { item, after, limit }) => shownView(context, item).steps(after, limit),

    'queues.patch': (context, { item }) => shownView(context, item).patch(),

    'queues.playback': (context, { item }) => shownView(context, item).playback(),

    'findings.mark': ({ write }, mark) =>
      write((tx) => markTrace(tx, { ...mark, traceId: traceBehind(tx, mark.traceId).traceId })),
    'notes.save': ({ write }, { traceId, typed, ...note }) =>
      write((tx) => {
        const trace = traceBehind(tx, traceId)
        const anchor = typed ? located(tx, trace.traceId, note.anchor) : note.anchor
        return saveNote(tx, trace.ref, { ...note, anchor })
      }),

    'notes.remove'({ write }, { traceId, id }) {
      write((tx) => removeNote(tx, traceBehind(tx, traceId).ref, id))
      return null
    },

    'notes.attach': ({ db }, { name, base64 }) => attachImage(db(), name, Buffer.from(base64, 'base64')),
  },
  records: [gradeRecord, noteRecord, preferenceRecord],
} satisfies Feature

function deskTrace(context: Context, id: string, unblind: boolean): DeskTrace {
  const db = context.db()
  const item = requireItem(db, id)
  if (unblind && item.queue.blind && !isSubmitted(db, item)) {
    throw new HoldfastError(
      'blocked',
      'This queue is blind. Submit first, and then you can see who wrote it.',
    )
  }
  const blind = item.queue.blind && !unblind
  const read = db.snapshot((at) => {
    if (blind) return blindView(at, item.traceId).detail(id, item.queue.kind === 'adjudicate')
    const whole = readReviewedTrace(at, item.traceId)
    return { ...whole, criteria: criteriaOf(whole.ledger) }
  })
  const trace = { ...read, draft: draftOf(db, item.traceRef, item.queue.kind === 'adjudicate') }
  // A masked holdout still shows its model and points, and an adjudicator reads the other grades.
  if (!blind || item.queue.kind === 'adjudicate') noteUnblinded(db, { ...trace, traceId: item.traceId })
  const setting = { blind, pair: item.otherId === null ? null : { a: item.id, b: item.otherId } }
  if (mayShow(context, item.queue.suite, item.task)) return { ...trace, ...setting }
  return { ...maskedTrace(trace), ...setting, criteria: [] }
}

function shownView(context: Context, id: string): BlindView {
  const { queue, task, traceId } = requireItem(context.db(), id)
  if (mayShow(context, queue.suite, task)) return blindView(context.db(), traceId)
  throw new HoldfastError('masked', 'This task is a holdout. Reveal it first.')
}
