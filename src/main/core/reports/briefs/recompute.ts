import { excerpt } from '#shared/text/display.ts'
import { type Evidence, evidenceSchema, NEWEST_FORMAT } from './evidence.ts'
import { type Figures, figuresOf } from './figures.ts'
import { ownFault } from './history/faults.ts'
import { BRIEF_FILE, type BriefManifest, EVIDENCE_FILE } from './manifest.ts'
import { printedTable, tableFault } from './results-table.ts'

export type Recomputed =
  | { kind: 'same'; evidence: Evidence; figures: Figures }
  | { kind: 'differs'; problem: string }
  /** An anonymous brief, or one of the first format. */
  | { kind: 'no-inputs' }

/** Works the figures out from the traces, and names the first that the table or the evidence states otherwise. */
export function recompute(markdown: string, manifest: BriefManifest, json: string | undefined): Recomputed {
  const differs = (problem: string): Recomputed => ({ kind: 'differs', problem })
  const stated = json === undefined ? { format: 1 } : parsed(json)
  if (stated.format === 1) {
    // Otherwise a signer could escape the check by leaving the evidence out, or calling it old.
    return isFullForm(markdown, manifest)
      ? differs(`${BRIEF_FILE} is of a format that ships evidence to recompute, and there is none.`)
      : { kind: 'no-inputs' }
  }
  if (typeof stated.format === 'number' && stated.format > NEWEST_FORMAT)
    return differs(`${EVIDENCE_FILE} has format ${stated.format}. Verify it with a newer Holdfast.`)
  const { data: evidence, error } = evidenceSchema.safeParse(stated)
  if (!evidence) {
    const [issue] = error.issues
    return differs(`${EVIDENCE_FILE} can't be read: ${issue?.path.join('.')}: ${issue?.message}.`)
  }
  if (evidence.issuer.fingerprint !== manifest.fingerprint || evidence.chainHead !== manifest.chainHead)
    return differs(`${EVIDENCE_FILE} names another signer or chain than ${BRIEF_FILE}.`)
  if (evidence.format >= 4 !== (manifest.form === 'full'))
    return differs(`${EVIDENCE_FILE} has format ${evidence.format}, and ${BRIEF_FILE} is of another.`)
  const fault = ownFault(evidence)
  if (fault) return differs(`${EVIDENCE_FILE} ${fault}.`)

  const figures = figuresOf(evidence)
  const problem =
    tableFault(markdown, printedTable(figures)) ??
    Object.entries(figures.stated)
      .map(([name, value]) => differenceIn(stated[name], value, name))
      .find(Boolean)
  return problem ? differs(problem) : { kind: 'same', evidence, figures }
}

/**
 * Formats 2 and 3 state no form, so it is told from two fixed lines: both forms have the first, and only the anonymous
 * has the second.
 */
function isFullForm(markdown: string, { form }: BriefManifest): boolean {
  return form
    ? form === 'full'
    : markdown.includes('\n## Limits\n') && !markdown.includes('\nThis is the anonymous form')
}

function parsed(json: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(json))
  } catch {
    return {}
  }
}

/** Browsers round logarithms differently in the last place. */
function differenceIn(stated: unknown, computed: unknown, path: string): string | undefined {
  if (typeof stated === 'object' && stated && typeof computed === 'object' && computed) {
    const keys = new Set([...Object.keys(stated), ...Object.keys(computed)])
    return [...keys]
      .map((key) => differenceIn(Reflect.get(stated, key), Reflect.get(computed, key), `${path}.${key}`))
      .find(Boolean)
  }
  const isClose =
    typeof stated === 'number' &&
    typeof computed === 'number' &&
    Math.abs(stated - computed) <= 1e-7 * Math.abs(computed) + 1e-12
  if (isClose || stated === computed) return undefined
  const show = (value: unknown): string => excerpt(JSON.stringify(value) ?? 'nothing')
  return `${EVIDENCE_FILE} gives ${path} as ${show(stated)}, but its traces give ${show(computed)}.`
}
