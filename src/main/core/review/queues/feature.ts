import { isShown } from '#core/benchmark/holdouts/mask.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import { asShown } from '../grades/show-grade.ts'
import { requireItem } from './items.ts'
import { openQueue, summariseQueue } from './progress.ts'
import { listQueues, removeQueue, requireQueue } from './queues.ts'
import { markItem, submitChoice, submitGrade, undoSubmission } from './submit.ts'

export const queueFeature = {
  methods: {
    'queues.create': asJob(async () => (await import('./build-queue.ts')).buildQueue),

    'queues.list': ({ db }, { suite }) => listQueues(db(), suite).map((queue) => summariseQueue(db(), queue)),

    'queues.open': ({ db }, { queue }) => openQueue(db(), requireQueue(db(), queue)),

    'queues.remove'({ write }, { queue }) {
      write((tx) => removeQueue(tx, queue))
      return null
    },

    'queues.mark'({ db }, params) {
      db().write((tx) => markItem(tx, params))
      return null
    },

    'queues.grade'(context, params) {
      const { queue, task } = requireItem(context.db(), params.item)
      const grade = context.write((tx) => submitGrade(tx, params))
      return asShown(grade, params, isShown(context, queue.suite, task))
    },

    'queues.prefer'({ write }, params) {
      write((tx) => submitChoice(tx, params))
      return null
    },

    'queues.undo'({ write }, { item }) {
      write((tx) => undoSubmission(tx, item))
      return null
    },
  },
} satisfies Feature
