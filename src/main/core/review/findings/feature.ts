import { mayShow } from '#core/benchmark/holdouts/mask.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { findingDecisionRecord, listFindings } from '#core/benchmark/traces/findings.ts'
import { answersTo } from '#core/benchmark/traces/scans.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import { maskedFinding } from '#shared/model/finding.ts'
import { scanIfDue, scanTracesJob } from './background.ts'
import { decideFindings } from './decide.ts'
export const findingFeature = {
  methods: {
    'findings.scan': (context, params) =>
      context.runJob(scanTracesJob, { ...params, suite: requireSuite(context.db(), params.suite).id }),
    'findings.answers': (context, { suite, kind }) =>
      answersTo(context.db(), suite, kind).map((answer) =>
        mayShow(context, suite, answer.task) ? answer : { ...answer, quote: '', cause: '' },
      ),
    async 'findings.list'(context, { job, ...filter }) {
      await scanIfDue(context, { suite: requireSuite(context.db(), filter.suite).id, job })
      return listFindings(context.db(), filter).map((finding) =>
        mayShow(context, filter.suite, finding.task) ? finding : maskedFinding(finding),
      )
    },
    'findings.decide': ({ write }, { findings, state }) => write((tx) => decideFindings(tx, findings, state)),
  },
  jobs: { scanTracesJob },
  records: [findingDecisionRecord],
} satisfies Feature
