import type { Leak, Place } from '#shared/api/briefs.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { counted, excerpt } from '#shared/text/display.ts'
import type { SuiteDefinition } from '../tasks/suites.ts'
import { type Corpus, findOverlaps } from './overlap.ts'

/** A piece of free text on its way to outsiders, and where it can be changed. */
export interface Passage {
  text: string
  place: Place
}

const LEAKS_REPORTED = 100

/** The one gate: everything that leaves for outsiders is checked here first. */
export function findLeaks(passages: Iterable<Passage>, corpus: Corpus): (Leak & { text: string })[] {
  return findOverlaps(passages, corpus).map(({ source: { text, place }, task, kind, passage }) => ({
    text,
    place,
    task,
    secret: kind,
    passage: excerpt(passage, 300),
    fix: fixFor(place),
  }))
}

/** One leak for each passage of a text, however many holdouts share it. */
export function reported(leaks: Leak[]): Leak[] {
  const distinct = new Map(
    leaks.toReversed().map((leak) => [JSON.stringify([leak.place, leak.passage]), leak]),
  )
  return [...distinct.values()]
    .reverse()
    .slice(0, LEAKS_REPORTED)
    .map(({ place, passage, task, secret, fix }) => ({ place, passage, task, secret, fix }))
}

export function refuseLeaks(leaks: Leak[]): void {
  if (leaks.length === 0) return
  const listed = reported(leaks)
  const lines = listed.map(
    (leak) => `- "${leak.passage}" is from the ${leak.secret} of the holdout ${leak.task}. ${leak.fix}`,
  )
  const heading = `Nothing was written: ${counted(listed.length, 'passage')} would give a holdout away.`
  throw new HoldfastError('blocked', [heading, ...lines].join('\n'), listed)
}

export function fixFor(place: Place): string {
  switch (place.kind) {
    case 'note':
      return `Reword the note on trace ${place.traceId}, or keep it internal.`
    case 'trace':
      return `It is in the ${place.field} of trace ${place.traceId}.`
    case 'task':
      return `Edit the ${place.field} of task ${place.task}.`
    case 'brief':
      return `Reword "${place.field}" in the brief.`
    case 'suite':
      return `Change the suite's ${place.field}.`
  }
}

/** What any export says about the suite itself. */
export function suitePassages({ id, title, version, rubric = {} }: SuiteDefinition): Passage[] {
  const fields = [
    ...Object.entries({ id, title, version }),
    ...Object.keys(rubric).map((component) => ['rubric', component] as const),
  ]
  return fields.map(([field, text]) => ({ text, place: { kind: 'suite', field } }))
}
