import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import { agentRecord, listAgents, requireAgent, writeAgent } from './store.ts'

export const agentFeature = {
  methods: {
    'agents.list': ({ db }) => listAgents(db()),

    'agents.save': asJob(async () => (await import('./save.ts')).saveAgent),

    'agents.check': asJob(async () => (await import('./save.ts')).checkAgent),

    'agents.remove'({ write }, { name }) {
      write((tx) => writeAgent(tx, requireAgent(tx, name).name, null))
      return null
    },
  },
  records: [agentRecord],
} satisfies Feature
