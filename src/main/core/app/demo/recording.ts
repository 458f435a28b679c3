import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { zstdDecompressSync } from 'node:zlib'
import type { PartDraft } from '#core/benchmark/traces/part.ts'

/** Each is a folder of `examples`. The demo opens on the first. */
export const DEMO_SUITES = [
  'coding-agent-maintenance-suite',
  'hidden-requirements',
  'program-reconstruction',
  'tool-failures',
] as const

export const RECORDING = 'demo-recording.jsonl.zst'

/** One line of the recording: what a scripted baseline did, and what the tests said. Its ledger is made when it is loaded. */
export interface RecordedTrace {
  suite: string
  task: string
  /** Of the task as it was then. */
  digest: string
  traceId: string
  draft: PartDraft
}

export function readRecording(resources: string): RecordedTrace[] {
  const lines = zstdDecompressSync(readFileSync(join(resources, RECORDING))).toString()
  return lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
}
