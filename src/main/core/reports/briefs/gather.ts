import { sealsInUse } from '#core/benchmark/seals/store.ts'
import { uncountedTasks } from '#core/benchmark/tasks/states.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import type { StoredImage } from '#core/benchmark/traces/images.ts'
import { blindChoices } from '#core/review/grades/preferences.ts'
import { refuseIfRevoked } from '#core/review/teams/revocations.ts'
import { requireMember } from '#core/review/teams/roster.ts'
import { checkHistory } from '#core/sources/acceptance/check-findings.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import type { BriefDraft, BriefKey, Corrects, Leak } from '#shared/api/briefs.ts'
import type { Selection } from '#shared/api/comparisons.ts'
import type { Reporter } from '#shared/api/events.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { readThresholds } from '#shared/model/controls.ts'
import type { Candidate } from '#shared/model/leaderboard.ts'
import { listed } from '#shared/text/display.ts'
import { countedRows } from '../analysis/comparison.ts'
import { tallyPreferences } from '../analysis/preferences.ts'
import { readCaveats, readComparison } from '../analysis/read.ts'
import { readControlTasks } from '../controls/read.ts'
import { countsOf, scansOf } from '../findings/counts.ts'
import { BANDED, EXACT } from './document/volumes.ts'
import { type Evidence, evidenceSchema, isCompared, NEWEST_FORMAT, nameTaken } from './evidence.ts'
import { gatherExamples } from './gather-examples.ts'
import { gatherTasks } from './gather-tasks.ts'
import { gatherTraces } from './gather-traces.ts'
import { aspectsChanged } from './history/earlier.ts'
import { carriedOverOf, correctionOf, lastMonthOf } from './history/gather.ts'
import { screen } from './screen.ts'
import { openBrief, previousBrief, refuseIfSuperseded } from './store.ts'

export interface Gathered {
  /** Its `chainHead` is empty until it is signed. */
  evidence: Evidence
  leaks: Leak[]
  key: BriefKey
  /** The examples' pictures, by their files' names. */
  pictures: Map<string, StoredImage>
  warnings: string[]
}

export function gatherEvidence(
  db: ReadDb,
  suiteId: string,
  {
    corrects,
    anonymous,
    only: chosen,
    owner: recipient,
    ...draft
  }: BriefDraft & { corrects?: Corrects; anonymous?: boolean; only?: Selection; owner?: string },
  now: Date,
  reporter: Reporter,
): Gathered {
  const suite = requireSuite(db, suiteId)
  const { id, title, version, rubric = {} } = suite
  const { countersigner, names, volume, examples: picked, ...words } = draft
  const prose = { ...words, client: recipient ?? words.client.trim() }
  const second = countersigner ? requireMember(db, countersigner) : null
  if (second) refuseIfRevoked(db, second.fingerprint, "they can't be named to countersign")
  const owner = readOwner(db)
  if (corrects) refuseIfSuperseded(db, id, corrects.number)
  const superseded = corrects && openBrief(db, id, corrects.number, 'corrected')
  const only = chosen ?? superseded?.key.only ?? {}
  const compared = readComparison(db, id, only)
  const rows = countedRows(compared)
  const refs = rows.map(({ ref }) => ref)
  const tasks = gatherTasks(
    db,
    id,
    [...readControlTasks(db, id, reporter).values()],
    compared.tasks,
    reporter,
  )
  const traces = gatherTraces(db, id, tasks, rows, reporter)
  if (recipient)
    for (const task of tasks.values()) if (isCompared(task.outside)) task.outside.title = task.title
  const { examples, warnings } = gatherExamples(
    db,
    id,
    anonymous ? [] : picked,
    traces,
    recipient !== undefined,
  )
  const models = compared.candidates.map(({ model }) => model)
  for (const [model, name] of Object.entries(names))
    if (name.trim() && !models.includes(model))
      warnings.push(
        `The name "${name}" is not used, since ${model} is none of this brief's models: ${listed(models)}.`,
      )
  const evidence: Evidence = {
    format: NEWEST_FORMAT,
    suite: { id, title, version },
    issuedAt: now.toISOString(),
    chainHead: '',
    issuer: { name: owner.name, fingerprint: owner.fingerprint },
    countersigner: second && { name: second.name, fingerprint: second.fingerprint },
    prose,
    owner: recipient,
    volume: volume ?? undefined,
    examples: examples.map(({ outside }) => outside),
    rubric: Object.entries(rubric).map(([component, weight]) => ({ component, weight })),
    thresholds: readThresholds(suite.controls).thresholds,
    caveats: readCaveats(db, id, uncountedTasks(db, id), (anonymous ? BANDED : EXACT).of),
    notSent: [
      ...Map.groupBy(
        rows.filter(({ traits }) => traits.notSent),
        ({ model }) => model ?? '',
      ),
    ].map(([model, own]) => ({
      model,
      settings: [...new Set(own.flatMap(({ traits }) => traits.notSent ?? []))].sort(),
    })),
    findings: scansOf(db, id, rows).map(countsOf),
    seals: sealsInUse(db, refs),
    checks: checkHistory(db, id),
    preferences: tallyPreferences(blindChoices(db, id), [rows]),
    candidates: named(compared.candidates, names),
    comparison: compared.comparison,
    // A correction takes the place of the brief that it supersedes.
    previous: superseded ? superseded.evidence.previous : previousBrief(db, id, prose.client),
    // By handle and digest, because the order of arrival would hint at which holdout is which.
    tasks: [...tasks.values()].map(({ outside }) => outside).sort((a, b) => (a.task < b.task ? -1 : 1)),
    traces: traces
      .map(({ outside }) => outside)
      .sort((a, b) => ((a.task === b.task ? a.digest < b.digest : a.task < b.task) ? -1 : 1)),
  }
  const holdouts = [...tasks.values()].filter(({ outside }) => outside.split === 'holdout')
  const key: BriefKey = {
    only,
    handles: Object.fromEntries(holdouts.map(({ id: task, outside }) => [outside.task, task])),
    traces: traces.map(({ traceId, salt, content, outside }) => ({
      digest: outside.digest,
      traceId,
      salt,
      content,
    })),
  }
  const history = {
    correction: superseded && correctionOf(superseded, { evidence, key }, corrects.reason),
    lastMonth: lastMonthOf(db, { evidence, key }, corrects?.number),
    carriedOver: carriedOverOf(db, id, refs),
  }
  const whole: Evidence = { ...evidence, ...history }
  const screened = screen(db, whole, { suite, tasks: [...tasks.values()], traces, examples }, reporter)
  // Compared after the gate and the schema, so that a verifier, who sees only this form, finds the same differences.
  if (superseded && screened.evidence.correction)
    screened.evidence.correction.also = aspectsChanged(
      superseded.evidence,
      evidenceSchema.parse(screened.evidence),
    )
  const pictures = examples.flatMap(({ outside, picture }) =>
    outside.picture && picture ? [[outside.picture, picture] as const] : [],
  )
  return { ...screened, key, pictures: new Map(pictures), warnings }
}

function named(candidates: Candidate[], names: BriefDraft['names']): Evidence['candidates'] {
  const given = new Map(Object.entries(names))
  const all = candidates.map((each) => ({ ...each, shownAs: given.get(each.model)?.trim() || undefined }))
  const taken = nameTaken(all)
  if (taken)
    throw new HoldfastError(
      'bad-input',
      `Two models would be called "${taken}". Give each a name of its own.`,
    )
  return all
}
