import { type PreparedPart, preparePart } from '#core/benchmark/traces/part.ts'
import type { PartOrigin } from '#core/benchmark/traces/parts.ts'
import { LIMITS } from '#core/lib/documents/limits.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { excerpt } from '#shared/text/display.ts'
import type { IncomingTrace } from '../importer.ts'
/** An incoming trace, hashed and compressed, so that the transaction that stores it stays short. */
export interface PreparedTrace extends Omit<IncomingTrace, 'parts'> {
  parts: [PreparedPart, ...PreparedPart[]]
  origin: PartOrigin & { file: string }
  /** A digest of its identity's record. */
  source: string
}

export function prepareIncoming(
  { task, identity, parts, ...rest }: IncomingTrace,
  origin: PreparedTrace['origin'],
): PreparedTrace {
  for (const { facts } of parts) facts.model &&= checkedLabel("The model's name", facts.model)
  const source = sha256(JSON.stringify(identity.record ?? null)).slice(0, 24)
  return {
    ...rest,
    task: { ...task, id: checkedLabel("The task's id", task.id) },
    identity:
      identity.kind === 'given'
        ? { ...identity, traceId: checkedLabel('traceId', identity.traceId) }
        : identity,
    parts: parts.map((draft) =>
      Object.assign(preparePart(draft), { source }),
    ) as unknown as PreparedTrace['parts'],
    origin,
    source,
  }
}

function checkedLabel(what: string, written: string): string {
  const label = written.toWellFormed().normalize('NFC').trim()
  if (label === '') throw new BadInput(`${what} is empty.`)
  if (label.length > LIMITS.labelLength || /\p{Cc}/u.test(label)) {
    throw new BadInput(
      `${what} "${excerpt(label, 40)}" must be one line of at most ${LIMITS.labelLength} characters.`,
    )
  }
  return label
}
