import type { StepDraft } from '#core/benchmark/traces/part.ts'
import type { JsonList } from '#core/lib/documents/json-document.ts'
import { isoTimeOf, millisecondsBetween, recordOf } from '#core/lib/documents/loose.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import type { TraceFacts } from '#shared/model/trace.ts'
import { countToolCalls, firstPrompt, lastAnswer, withToolNames } from '../chat.ts'
import { Companion } from '../companions.ts'
import { type IncomingTrace, idFromText } from '../importer.ts'
/** A coding agent's session, which has no verdict. Sessions of any agent that open with one prompt share a task. */
export function sessionTrace(
  id: string | null,
  steps: StepDraft[],
  times: unknown[],
  facts: Partial<TraceFacts>,
): IncomingTrace {
  if (!steps.some(({ role }) => role === 'assistant') && facts.status !== 'error')
    throw new Companion('It is a session in which the model never answered.')
  const prompt = firstPrompt(steps)
  const known = times.flatMap((time) => isoTimeOf(time) ?? []).sort()
  return {
    task: { id: idFromText('session', prompt ?? id), prompt },
    // A session that went on, and is imported again, is the same attempt.
    identity: { kind: 'keyed', key: [id], record: id === null ? steps : null },
    parts: [
      {
        slot: 'attempt',
        facts: {
          createdAt: known[0],
          latencyMs: known.length > 1 ? millisecondsBetween(known[0], known.at(-1)) : null,
          toolCalls: countToolCalls(steps),
          ...facts,
        },
        output: lastAnswer(steps),
        steps: withToolNames(steps),
      },
    ],
  }
}

/** All of a log's lines. One that can't be read rejects the file, since the transcript would have a hole. */
export async function linesOf(list: JsonList): Promise<Record<string, unknown>[]> {
  return Array.fromAsync(list.items(), ({ where, read }) => {
    try {
      return recordOf(read())
    } catch (error) {
      throw error instanceof BadInput ? new BadInput(error.message, where) : error
    }
  })
}

const EXIT_CODE = /^(?:Process exited with code |Exit code:? )(-?\d+)|"exit_code": ?(-?\d+)/m

/** How a command's result says that it failed. */
export function exitFailureIn(result: string): string | undefined {
  const [, plain, quoted] =
    EXIT_CODE.exec(result.startsWith('{') ? result.slice(-200) : result.slice(0, 200)) ?? []
  const code = plain ?? quoted ?? '0'
  return code === '0' ? undefined : `Exit code ${code}`
}
