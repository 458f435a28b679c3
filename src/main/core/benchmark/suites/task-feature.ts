import { isText } from '#core/lib/patches/patch.ts'
import { readBlob } from '#core/storage/database/blobs.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { maskedTask, mayShow, requireShown } from '../holdouts/mask.ts'
import { CHECK_TYPES } from '../scoring/registry.ts'
import { attestationRecord } from '../tasks/attestations.ts'
import { requireSuite } from '../tasks/suites.ts'
import { requireTask, taskRecord } from '../tasks/tasks.ts'
import { copyTask, deleteTask, renameTask, setSplit } from './edit-task.ts'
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

    'tasks.file'(context, { suite, task, path }) {
      requireShown(context, suite, task)
      const file = requireTask(context.db(), suite, task).packet.files?.find((each) => each.path === path)
      if (!file) throw new HoldfastError('not-found', `${task} has no file "${path}".`)
      const entry = { content: readBlob(context.db(), file.sha256), executable: false }
      return isText(entry) ? String(entry.content) : null
    },
    'tasks.rename': ({ write }, params) => write((tx) => renameTask(tx, params)),
    'tasks.delete': ({ write }, params) => write((tx) => deleteTask(tx, params)),
    'tasks.copy': ({ write }, params) => write((tx) => copyTask(tx, params)),

    'tasks.setSplit': ({ write }, params) => write((tx) => setSplit(tx, params)),

    'tasks.try': asJob(async () => (await import('./try-checks.ts')).tryChecks),

    'tasks.checkForms': () =>
      CHECK_TYPES.map(({ type, label, needsCode, fields }) => ({ type, label, needsCode, fields })),

    'tasks.draft'(context, { suite, task, replaces }) {
      if (task !== '') requireShown(context, suite, task)
      const row = context
        .db()
        .get<{ draft: string }>(
          'SELECT draft FROM task_drafts WHERE suite = ? AND task = ?',
          suite,
          draftName(task, replaces),
        )
      return row ? JSON.parse(row.draft) : null
    },

    'tasks.keepDraft'({ db }, { suite, task: id, replaces, draft }) {
      const task = draftName(id, replaces)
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

function draftName(task: string, replaces: string | undefined): string {
  return task || (replaces ? `replacing:${replaces}` : '')
}
