import { idOf, textOf } from '#core/lib/documents/loose.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { isRecord } from '#shared/model/json.ts'
import { entriesOf, type Importer, type IncomingTrace } from '../importer.ts'
import { modelFromFolder, runFolderOf } from './run-folder.ts'

const FIELDS = ['instance_id', 'model_name_or_path', 'model_patch']

/** Predictions as a list, as an object keyed by instance id, or one to a file. */
export const swebenchPredictions: Importer = {
  format: 'swebench-preds',
  async open(file, { path }) {
    if (file.kind === 'list')
      return file.sample.some(isPrediction) ? entriesOf(file, (each) => incoming(each, null, path)) : null
    if (file.kind !== 'object') return null
    if (file.has('model_patch')) {
      const prediction = Object.fromEntries(
        await Array.fromAsync(FIELDS, async (key) => [key, await file.get(key)]),
      )
      return [{ where: 'whole file', read: () => incoming(prediction, null, path) }]
    }
    if (!isPrediction(await file.get(file.keys[0] ?? ''))) return null
    return file.keys.map((id) => ({
      where: file.lineOf(id),
      read: async () => incoming(await file.get(id), id, path),
    }))
  },
}

function isPrediction(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && 'model_patch' in value
}

function incoming(prediction: unknown, key: string | null, path: string): IncomingTrace {
  if (!isPrediction(prediction)) throw new BadInput('The prediction has no "model_patch".')
  const id = idOf(prediction.instance_id) ?? key
  if (id === null) throw new BadInput('The prediction has no "instance_id".')
  const run = runFolderOf(path, id)
  const model = textOf(prediction.model_name_or_path)
  return {
    task: { id },
    identity: { kind: 'run', run },
    parts: [
      {
        slot: 'prediction',
        facts: { ...(model ? { model, modelNamedBy: 'file' } : modelFromFolder(run)), source: 'SWE-bench' },
        patch: textOf(prediction.model_patch),
      },
    ],
  }
}
