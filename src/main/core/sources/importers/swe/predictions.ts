import { createHash } from 'node:crypto'
import type { Document } from '#core/lib/documents/document.ts'
import type { DocumentRecord } from '#core/lib/documents/json-document.ts'
import { asText, idOf, textOf } from '#core/lib/documents/loose.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { isRecord } from '#shared/model/json.ts'
import { modelFromPlace, runPlaceOf } from '../identity/run-folder.ts'
import type { FileRecord, Importer, IncomingTrace } from '../importer.ts'

const FIELDS = ['instance_id', 'model_name_or_path', 'model_patch']

/** Predictions as a list, as an object keyed by instance id, or one to a file. */
export const swebenchPredictions: Importer = {
  format: 'swebench-preds',
  async open(file, { path }) {
    const records = await predictionsIn(file)
    return records && entries(records, path)
  },
}

type Predictions = () =>
  | AsyncIterable<DocumentRecord & { key?: string }>
  | Iterable<DocumentRecord & { key?: string }>

async function predictionsIn(file: Document): Promise<Predictions | null> {
  if (file.kind === 'list') return file.sample.some(isPrediction) ? file.items : null
  if (file.kind !== 'object') return null
  if (file.has('model_patch')) {
    const prediction = Object.fromEntries(
      await Array.fromAsync(FIELDS, async (key) => [key, await file.get(key)]),
    )
    return () => [{ where: 'whole file', read: () => prediction }]
  }
  if (!isPrediction(await file.get(file.keys[0] ?? ''))) return null
  return () => file.keys.map((key) => ({ key, where: file.lineOf(key), read: () => file.get(key) }))
}

/** Two runs often make some equal patches, so a prediction is known by its whole file. */
async function* entries(records: Predictions, path: string): AsyncGenerator<FileRecord> {
  const whole = createHash('sha256')
  for await (const { read } of records())
    whole.update(await Promise.resolve().then(read).then(asText, String))
  const record = whole.digest('hex')
  for await (const { where, key = null, read } of records())
    yield { where, read: async () => incoming(await read(), key, path, record) }
}

function isPrediction(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && 'model_patch' in value
}

function incoming(prediction: unknown, key: string | null, path: string, record: string): IncomingTrace {
  if (!isPrediction(prediction)) throw new BadInput('The prediction has no "model_patch".')
  const id = idOf(prediction.instance_id) ?? key
  if (id === null) throw new BadInput('The prediction has no "instance_id".')
  const run = runPlaceOf(path, id)
  const model = textOf(prediction.model_name_or_path)
  return {
    task: { id },
    identity: { kind: 'run', record },
    parts: [
      {
        slot: 'prediction',
        facts: { ...(model ? { model, modelNamedBy: 'file' } : modelFromPlace(run)), source: 'SWE-bench' },
        patch: textOf(prediction.model_patch),
      },
    ],
  }
}
