import type { Evidence } from '../evidence.ts'
import { countedIn } from '../evidence.ts'
import { isWithheld } from '../relabel.ts'
import {
  aspectsChanged,
  isAmong,
  isSame,
  resultIn,
  supersededFigures,
  taskScores,
  versionsIn,
} from './earlier.ts'
import type { Correction, LastMonth } from './schema.ts'

/** What is wrong, if the brief's correction or its comparison of months disagrees with its own traces. */
export function ownFault(evidence: Evidence): string | undefined {
  const { correction, lastMonth, carriedOver, traces } = evidence
  if (evidence.format < 3 && (correction || lastMonth || carriedOver)) return 'has fields of a later format'
  const corrected = (correction?.changes ?? []).flatMap(({ after }) => after ?? [])
  if (correction && !isAmong(corrected, countedIn(evidence).map(resultIn)))
    return 'lists a corrected result that none of its traces has'
  if (carriedOver && carriedOver.traces > traces.length) return 'carries over more traces than it has'
  const model = lastMonth && misquotedModel(lastMonth, evidence, 1)
  return model && `compares the months with scores of ${model} that its traces don't give`
}

/** The same for what it says of an earlier brief, which `sha256` names. Returns what was checked, if all agrees. */
export function checkEarlier(
  evidence: Evidence,
  earlier: Evidence,
  sha256: string,
): { fault: string } | { statement: string } {
  const { correction, lastMonth } = evidence
  if (correction?.supersedes.sha256 === sha256) {
    return isTrueCorrection(correction, evidence, earlier)
      ? { statement: 'It supersedes the earlier brief, and its list of changes follows from the two.' }
      : { fault: 'Its list of changes is not the difference between the two briefs.' }
  }
  if (lastMonth?.brief.sha256 !== sha256)
    return { fault: 'It neither corrects that earlier brief nor compares itself with it.' }
  const model =
    misquotedModel(lastMonth, earlier, 0) ??
    lastMonth.models.find(
      ({ model, was = model, versions }) =>
        !versions.some(isWithheld) && !isSame(versions, versionsIn(earlier, was)),
    )?.model
  return model === undefined
    ? { statement: "Last month's scores and model versions are those of the earlier brief." }
    : { fault: `What it says of ${model} last month is not in the earlier brief.` }
}

function misquotedModel({ models }: LastMonth, evidence: Evidence, column: 0 | 1): string | undefined {
  const held = taskScores(countedIn(evidence))
  return models.find(({ model: now, was = now, scores }) => {
    const model = column === 0 ? was : now
    const quoted = scores.map((row) => row[column])
    return !isAmong(quoted, [...(held.get(model)?.values() ?? [])])
  })?.model
}

function isTrueCorrection(
  { status, models, also, changes }: Correction,
  later: Evidence,
  earlier: Evidence,
): boolean {
  const results = new Map(countedIn(earlier).map((each) => [each.digest, resultIn(each)]))
  for (const { digest, before, after } of changes) {
    if (!isSame([results.get(digest) ?? null], [before])) return false
    if (after) results.set(digest, after)
    else results.delete(digest)
  }
  return (
    isSame([...results.values()], countedIn(later).map(resultIn)) &&
    isSame([{ status, models }], [supersededFigures(earlier)]) &&
    isSame(also, aspectsChanged(earlier, later))
  )
}
