import { mayShow } from '#core/benchmark/holdouts/mask.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import { keepMined, listDrafts } from './mined-commits.ts'
export const fromGitFeature = {
  methods: {
    'tasks.fromGit': asJob(async () => (await import('./draft-task.ts')).draftTask),
    'tasks.mine': asJob(async () => (await import('./mine.ts')).mineHistory, { unattended: true }),
    'tasks.draftPrompt': asJob(async () => (await import('./draft-prompt.ts')).draftPrompt),
    'tasks.mined': (context, { suite }) =>
      listDrafts(context.db(), suite).map((draft) =>
        mayShow(context, suite, draft.task) ? draft : { ...draft, prompt: null, turnGreen: [], warnings: [] },
      ),
    'tasks.keepMined'({ db }, { suite, task }) {
      db().write((tx) => keepMined(tx, suite, task))
      return null
    },
  },
} satisfies Feature
