import type { taskMethods } from '#shared/api/tasks.ts'
import type { Handlers } from '../context.ts'
import { listExposures } from '../holdouts/exposures.ts'
import { maskedTask, mayShow, requireShown, reveal } from '../holdouts/mask.ts'
import { CHECK_TYPES } from '../scoring/registry.ts'
import { copyTask, saveTask, setSplit } from './edit-task.ts'
import { listTasks, readTask } from './read-task.ts'
import { requireSuite } from './suites.ts'
import { requireTask } from './tasks.ts'

export const taskHandlers: Handlers<typeof taskMethods> = {
  'tasks.list': ({ db }, { suite, after, limit }) =>
    listTasks(db(), requireSuite(db(), suite).id, after, limit),

  'tasks.get'(context, { suite, task }) {
    const isShown = mayShow(context, suite, task)
    const detail = context.db().snapshot((at) => readTask(at, suite, task))
    return isShown ? detail : maskedTask(detail)
  },

  'tasks.save'(context, params) {
    const saved = context.write((tx) => saveTask(tx, params))
    // The author has just written it, so there is nothing to hide from them.
    reveal(context, params.suite, params.task)
    return saved
  },

  'tasks.copy': ({ write }, params) => write((tx) => copyTask(tx, params)),

  'tasks.setSplit': ({ write }, params) => write((tx) => setSplit(tx, params)),

  'tasks.try': ({ runJob }, params) => runJob('tryChecks', params),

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

  'tasks.disclose': ({ runJob }, params) => runJob('discloseTask', params),

  'holdouts.reveal'(context, { suite, task }) {
    reveal(context, requireSuite(context.db(), suite).id, task)
    return null
  },

  'holdouts.exposures': ({ db }, { suite, task }) =>
    listExposures(db(), requireSuite(db(), suite).id, task && requireTask(db(), suite, task).id),
}
