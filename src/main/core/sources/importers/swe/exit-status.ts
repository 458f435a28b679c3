import type { TraceFacts } from '#shared/model/trace.ts'

const ENDINGS: [RegExp, TraceFacts['status']][] = [
  [/^(submitted|exit_command)$/i, 'completed'],
  [/exit_(total_execution_time|command_timeout)|TimeExceeded/i, 'timeout'],
  [
    /exit_(cost|context|format|forfeit)|early_exit|skipped|Limits?Exceeded|ContextWindow|FormatError/i,
    'failed',
  ],
  // SWE-agent hands in its work so far when it crashes. That patch is judged, so its verdict must count.
  [/^submitted \(/i, 'failed'],
  // Anything else that an agent names is the exception that stopped it.
  [/error|exception|exit_api|timeout|interrupt/i, 'error'],
]

/** How SWE-agent and mini-swe-agent say that an attempt ended. It says nothing of whether it passed. */
export function statusOfExit(exitStatus: string | null): Partial<TraceFacts> {
  if (exitStatus === null) return {}
  return {
    status: ENDINGS.find(([pattern]) => pattern.test(exitStatus))?.[1] ?? 'completed',
    statusDetail: exitStatus,
  }
}
