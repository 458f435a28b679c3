import { isCounted } from '#shared/model/task.ts'
import { UNCOUNTED, uncountedCaveats } from '#shared/text/caveats.ts'
import { excerpt } from '#shared/text/display.ts'
import type { BriefDocument } from './document/blocks.ts'
import { composeBrief } from './document/compose.ts'
import { type Evidence, evidenceSchema, leaderboardOf, NEWEST_FORMAT } from './evidence.ts'
import { formsOf } from './forms.ts'
import { ownFault } from './history/faults.ts'
import { BRIEF_FILE, EVIDENCE_FILE, type Manifest, PDF_FILE } from './manifest.ts'
import { renderMarkdown } from './render-markdown.ts'

export type Recomputed =
  | { kind: 'same'; evidence: Evidence; document: BriefDocument }
  | { kind: 'differs'; problem: string }
  /** An anonymous brief, or one of the first format. */
  | { kind: 'no-inputs' }

/** Writes the brief again from its evidence, and names the first thing that differs. */
export function recompute(markdown: string, manifest: Manifest, files: Map<string, string>): Recomputed {
  const differs = (problem: string): Recomputed => ({ kind: 'differs', problem })
  const stated = files.has(EVIDENCE_FILE) ? parsed(files.get(EVIDENCE_FILE) as string) : { format: 1 }
  if (stated.format === 1) {
    // Otherwise a signer could escape the check by leaving the evidence out, or calling it old.
    return markdown.includes('\n## Limits\n') && !markdown.includes('\nThis is the anonymous form')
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
  const uncounted = evidence.tasks.filter((task) => !isCounted(task)).length
  if (
    evidence.caveats.filter((text) => text.startsWith(UNCOUNTED)).join() !==
    uncountedCaveats(uncounted).join()
  )
    return differs(`${EVIDENCE_FILE} misstates how many tasks are left out: it lists ${uncounted}.`)
  const fault = ownFault(evidence)
  if (fault) return differs(`${EVIDENCE_FILE} ${fault}.`)

  const leaderboard = leaderboardOf(evidence)
  const document = composeBrief(evidence, leaderboard)
  const forms = formsOf(document)
  const extra = [...files.keys()].find(
    (name) => !forms.has(name) && ![EVIDENCE_FILE, PDF_FILE].includes(name),
  )
  const problem =
    firstDifference(BRIEF_FILE, markdown, renderMarkdown(document, manifest)) ??
    [...forms].map(([name, text]) => firstDifference(name, files.get(name) ?? '', text)).find(Boolean) ??
    differenceIn(stated.leaderboard, leaderboard, 'leaderboard') ??
    (extra && `${extra} is signed, but is nothing that the evidence gives.`)
  return problem ? differs(problem) : { kind: 'same', evidence, document }
}

function parsed(json: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(json))
  } catch {
    return {}
  }
}

function firstDifference(file: string, stated: string, computed: string): string | undefined {
  if (stated === computed.toWellFormed()) return undefined
  const [theirs, ours] = [stated.split('\n'), computed.split('\n')]
  const at = firstUnequal(theirs, ours)
  const heading = ours.slice(0, at).findLast((line) => line.startsWith('#'))
  const place = [`${file}, line ${at + 1}`, ...(heading ? [`under "${heading.replace(/^#+ /, '')}"`] : [])]
  const isRow = [theirs, ours].every((lines) => lines[at]?.startsWith('| '))
  const split = (line = ''): string[] =>
    isRow ? line.slice(2, -2).split(' | ') : line.replace(/<[^>]*>/g, ' ').split(/ +/)
  const [said, right] = [split(theirs[at]), split(ours[at])]
  const piece = firstUnequal(said, right)
  if (isRow) {
    const header = ours[ours.slice(0, at).findLastIndex((line) => !line.startsWith('| ')) + 1]
    place.push(`"${split(header)[piece]}" of ${right[0]}`)
  }
  if (said[piece] === right[piece]) return `${place.join(', ')}: it is not drawn as the evidence gives.`
  const quote = (pieces: string[]): string =>
    excerpt(isRow ? (pieces[piece] ?? '') : pieces.slice(Math.max(0, piece - 4), piece + 4).join(' '), 120)
  return `${place.join(', ')}: it says "${quote(said)}", but the evidence gives "${quote(right)}".`
}

function firstUnequal(a: string[], b: string[]): number {
  const at = a.findIndex((each, index) => each !== b[index])
  return at < 0 ? a.length : at
}

/** Browsers round logarithms differently in the last place. A later release may compute more fields than were stated. */
function differenceIn(stated: unknown, computed: unknown, path: string): string | undefined {
  if (typeof stated === 'object' && stated && typeof computed === 'object' && computed) {
    const keys = [...Object.keys(stated), ...(Array.isArray(computed) ? ['length'] : [])]
    return keys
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
