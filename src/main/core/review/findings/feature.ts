import { mayShow } from '#core/benchmark/holdouts/mask.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { findingDecisionRecord, listFindings } from '#core/benchmark/traces/findings.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import { maskedFinding } from '#shared/model/finding.ts'
import { decideFindings } from './decide.ts'
export const findingFeature = {
  methods: {
    'findings.list'(context, filter) {
      requireSuite(context.db(), filter.suite)
      return listFindings(context.db(), filter).map((finding) =>
        mayShow(context, filter.suite, finding.task) ? finding : maskedFinding(finding),
      )
    },
    'findings.decide': ({ write }, { findings, state }) => write((tx) => decideFindings(tx, findings, state)),
  },
  records: [findingDecisionRecord],
} satisfies Feature
