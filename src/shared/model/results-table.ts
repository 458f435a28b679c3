/** The columns that a results table may have, and what each means. Others are kept as metadata. */
export const COLUMN_MEANINGS = {
  task: 'Task',
  model: 'Model',
  traceId: 'Id of the attempt',
  split: 'Public or holdout',
  createdAt: 'Date of the attempt',
  source: 'Harness',
  provider: 'Provider',
  modelVersion: 'Model’s version',
  runSeed: 'Seed',
  status: 'How the attempt ended',
  prompt: 'Prompt',
  output: 'Model’s answer',
  messages: 'Chat messages',
  patch: 'Patch',
  score: 'Score',
  passed: 'Passed or failed',
  latencyMs: 'Time in milliseconds',
  latencySeconds: 'Time in seconds',
  costUsd: 'Cost in US dollars',
  inputTokens: 'Tokens in',
  outputTokens: 'Tokens out',
  reviewerNote: 'Reviewer’s note',
  retirementStatus: 'Active or retired',
  domain: 'Domain',
  category: 'Category',
  difficulty: 'Difficulty',
} as const

export type ResultColumn = keyof typeof COLUMN_MEANINGS

export const RESULT_COLUMNS = Object.keys(COLUMN_MEANINGS) as ResultColumn[]

/** What a header can be read as. `metadata` stops it from being guessed as anything else. */
export type ColumnChoice = ResultColumn | 'metadata'
