export const SPLITS = ['public', 'holdout'] as const
export type Split = (typeof SPLITS)[number]

/** What lists show of a task's current version. */
export interface TaskSummary {
  id: string
  version: number
  split: Split
  title: string | null
  domain: string | null
  category: string | null
  difficulty: string | null
  retirementStatus: string | null
}

/** Everything that one version of a task says. */
export interface TaskPacket {
  split: Split
  title?: string
  prompt?: string
  expectedOutput?: string
  domain?: string
  category?: string
  difficulty?: string
  retirementStatus?: string
}
