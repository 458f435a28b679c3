import type { RunFolder } from '#core/benchmark/traces/store.ts'
import type { TraceFacts } from '#shared/model/trace.ts'

// Folders that the SWE tools put between a run's folder and its files.
const PLUMBING = /^(trajs|trajectories|logs|results|preds|predictions|reports|eval|evaluation)$/i

export function pathSegments(path: string): string[] {
  return path.split(/[\\/]/)
}

export function fileName(path: string): string {
  return pathSegments(path).at(-1) ?? ''
}

export function runFolderOf(path: string, instance?: string): RunFolder {
  const folders = pathSegments(path).slice(0, -1)
  if (folders.at(-1) === instance) folders.pop()
  // The evaluation harness writes logs/run_evaluation/RUN/MODEL/INSTANCE/report.json.
  if (folders.at(-3) === 'run_evaluation') return { name: folders.at(-2) ?? '', path: folders.join('/') }
  while (PLUMBING.test(folders.at(-1) ?? '')) folders.pop()
  return { name: folders.at(-1) ?? '', path: folders.join('/') }
}

/** The harness writes MODEL.RUN.json beside the `logs` folder that holds the same run's reports. */
export function harnessRunOf(path: string): RunFolder | null {
  // A model's name can hold dots too, as in gpt-4.1, but a digit follows those.
  const [, model, name] = /^(.+)\.([a-z][^.]*)\.json$/i.exec(fileName(path)) ?? []
  if (!model || !name) return null
  return { name, path: [...pathSegments(path).slice(0, -1), 'logs', 'run_evaluation', name, model].join('/') }
}

/** Verdict files name no model, and by convention their run folder does. */
export function modelFromFolder(run: RunFolder): Partial<TraceFacts> {
  const folders = pathSegments(run.path)
  // The harness writes a model's slash as two underscores.
  const model = folders.at(-3) === 'run_evaluation' ? folders.at(-1)?.replaceAll('__', '/') : run.name
  return model ? { model, modelNamedBy: 'folder' } : {}
}
