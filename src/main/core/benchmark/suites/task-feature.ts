import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import { maskedTask, mayShow, requireShown } from '../holdouts/mask.ts'
import { CHECK_TYPES } from '../scoring/registry.ts'
import { attestationRecord } from '../tasks/attestations.ts'
import { requireSuite } from '../tasks/suites.ts'
import { taskRecord } from '../tasks/tasks.ts'
import { copyTask, setSplit } from './edit-task.ts'
import { listTasks, readTask } from './read-task.ts'

export const taskFeature = {
  methods: {
    'tasks.list': ({ db }, { suite, after, limit }) =>
      listTasks(db(), requireSuite(db(), suite).id, after, limit),

    'tasks.get'(context, { suite, task }) {
      const isShown = mayShow(context, suite, task)
      const detail = context.db().snapshot((at) => readTask(at, suite, task))
      return isShown ? detail : maskedTask(detail)
    },

    'tasks.copy': ({ write }, params) => write((tx) => copyTask(tx, params)),

    'tasks.setSplit': ({ write }, params) => write((tx) => setSplit(tx, params)),

    'tasks.try': asJob(async () => (await import('./try-checks.ts')).tryChecks),

    'tasks.checkForms': () =>
      CHECK_TYPES.map(({ type, label, needsCode, fields }) => ({ type, label, needsCode, fields })),

    'tasks.draft'(context, { suite, task }) {
      if (task !== '') requireShown(context, suite, task)
      const row = context
        .db()
        .get<{ draft: string }>('SELECT draft FROM task_drafts WHERE suite = ? AND task = ?', suite, task)
      return row ? JSON.parse(row.draft) : null
    },

    'tasks.keepDraft'({ db }, { suite, task, draft }) {
      db().write((tx) =>
        draft === null
          ? tx.run('DELETE FROM task_drafts WHERE suite = ? AND task = ?', suite, task)
          : tx.run('REPLACE INTO task_drafts VALUES (?, ?, ?)', suite, task, JSON.stringify(draft)),
      )
      return null
    },
  },
  records: [taskRecord, attestationRecord],
} satisfies Feature
