import { recordTitlesShown } from '#core/benchmark/holdouts/mask.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import type { Context } from '#core/storage/features/context.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import type { Output, Params } from '#shared/api/index.ts'
import { messageOf } from '#shared/api/result.ts'
import { saveDraft, startingDraft } from './drafts.ts'
import { briefRecord, listBriefs } from './store.ts'

const previewBriefJob = asJob(async () => (await import('./issue.ts')).previewBrief)
const prepareBriefJob = asJob(async () => (await import('./issue.ts')).prepareBrief)
const issueBriefJob = asJob(async () => (await import('./issue.ts')).issueBrief)

export const briefFeature = {
  methods: {
    'briefs.preview': preview,

    'briefs.issue': issueAndPrint,

    'briefs.draft': ({ db }, { suite, number }) => startingDraft(db(), requireSuite(db(), suite).id, number),

    'briefs.saveDraft'({ db }, { suite, draft }) {
      db().write((tx) => saveDraft(tx, requireSuite(tx, suite).id, draft))
      return null
    },

    'briefs.list': ({ db }, { suite }) => listBriefs(db(), requireSuite(db(), suite).id),

    'briefs.export': asJob(async () => (await import('./reissue.ts')).exportBrief),

    'briefs.lookUp': asJob(async () => (await import('./reissue.ts')).lookUp),

    'briefs.countersign': asJob(async () => (await import('./countersign.ts')).countersignBrief),
  },
  jobs: { previewBriefJob, prepareBriefJob, issueBriefJob },
  records: [briefRecord],
} satisfies Feature

function preview(context: Context, params: Params<'briefs.preview'>): Promise<Output<'briefs.preview'>> {
  if (params.owner) recordTitlesShown(context, params.suite)
  return context.runJob(previewBriefJob, params)
}

/** Only a host can print, so a brief with a PDF is prepared on a thread, printed here, and signed on a thread. */
async function issueAndPrint(
  { runJob, ports }: Context,
  params: Params<'briefs.issue'>,
): Promise<Output<'briefs.issue'>> {
  if (!params.pdf) return runJob(issueBriefJob, params)
  const prepared = await runJob(prepareBriefJob, params)
  const pdf = await ports.printPdf(prepared.html).catch((error: unknown) => {
    if (params.pdf === true) throw error
    prepared.warnings.push(`There is no PDF. ${messageOf(error)}`)
    return undefined
  })
  return runJob(issueBriefJob, { ...params, printed: { prepared, pdf } })
}
