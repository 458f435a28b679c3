import { recordsWith } from '#core/lib/documents/document.ts'
import { asText, dig, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { firstPrompt } from '../chat.ts'
import { Companion } from '../companions.ts'
import type { ImportPath } from '../file-set.ts'
import { traceOfRecord } from '../holdfast/record.ts'
import {
  entriesOf,
  type ImportContext,
  type Importer,
  type IncomingTrace,
  idFromText,
  namedInFile,
} from '../importer.ts'
import { rankedName } from './ranked-name.ts'
import { readTrajectory } from './trajectory.ts'

const REFERENCE = /"(?:continued_trajectory_ref|trajectory_path)"\s*:\s*("(?:[^"\\]|\\.){1,1000}")/g

export const atif: Importer = {
  format: 'atif',
  async open(document, context) {
    const files = await recordsWith(
      document,
      (keys) => keys.includes('schema_version') && keys.includes('steps'),
    )
    if (!files?.sample.some((file) => asText(dig(file, 'schema_version')).startsWith('ATIF-v1.'))) return null
    if (await isPartOfAnother(context.place)) throw Companion.explained([])
    return entriesOf(files, (file) => incoming(recordOf(file), context))
  },
}

async function incoming(file: Record<string, unknown>, context: ImportContext): Promise<IncomingTrace> {
  const own = dig(file.extra, 'holdfast')
  if (own) return traceOfRecord(own)
  const { steps, output, model, facts } = await readTrajectory(file, context.place, context.warn)
  const prompt = firstPrompt(steps)
  return {
    task: { id: idFromText('atif', prompt ?? steps[0]?.text), prompt },
    // By the first file alone, so that importing it again with its continuation adds to the same trace.
    identity: { kind: 'keyed', key: [idFromText('', file)], record: null },
    parts: [
      { slot: 'prediction', facts: namedInFile(rankedName(model, textOf(dig(file.agent, 'name')), context)) },
      { slot: 'attempt', facts, output, steps },
    ],
  }
}

/** Whether a trajectory in its folder, or the one above, continues into it or has it as a sub-agent. */
async function isPartOfAnother(place: ImportPath): Promise<boolean> {
  const referrers = new Set<string>()
  for (const folder of ['.', '..']) {
    const found = await place.once(`references in ${place.near(folder).path}`, () =>
      referencesIn(place.list(folder)),
    )
    for (let at = found.get(place.path); at && !referrers.has(at); at = found.get(at)) referrers.add(at)
  }
  // Files that refer to each other in a circle would otherwise all wait for another.
  return referrers.size > 0 && [...referrers].sort()[0] !== place.path
}

/** For each file that is referred to, the one that refers to it. */
async function referencesIn(files: ImportPath[]): Promise<Map<string, string>> {
  const found = new Map<string, string>()
  for (const file of files.filter(({ name }) => name.endsWith('.json'))) {
    // One that can't be read is rejected when its turn comes, and so must not hold back those that it names.
    const references = [...String(await file.read().catch(() => '')).matchAll(REFERENCE)]
    if (references.length === 0 || !(await file.json().catch(() => null))) continue
    for (const [, quoted = ''] of references) found.set(file.near(JSON.parse(quoted)).path, file.path)
  }
  return found
}
