import type { PartOrigin } from '#core/benchmark/traces/parts.ts'
import type { TraceFacts } from '#shared/model/trace.ts'
/** Where a file of a SWE-bench run lies, and what its path says of the run. */
export interface RunPlace {
  /** The run's folder, without the folders that the tools put between it and the file. Empty if it isn't known. */
  folder: string
  /** The name of a file that is a run by itself, or MODEL.RUN for what the evaluation harness wrote. */
  ownName?: string
  /** The model, by the conventions of these tools. Empty if the path names none. */
  model: string
}

const PLUMBING =
  /^(trajs?|trajector(y|ies)|logs|results|preds|predictions|reports|outputs?|eval(uation)?s?(_results)?)$/i
// Where files are put that belong to no run.
const NO_RUN = /^(downloads?|desktop|documents|te?mp|[a-z]:)?$/i
const USUAL_NAME =
  /^((all|eval(uation)?|final|my|preds?|predictions?|reports?|results?|run|summary|swe|bench|verified|lite|pro)[ _-]?)+$/i
// As a browser names the second download of a file.
const COPY = / ?\(\d+\)$/

export function pathSegments(path: string): string[] {
  return path.split(/[\\/]/)
}

export function fileName(path: string): string {
  return pathSegments(path).at(-1) ?? ''
}

function stemOf(path: string): string {
  return fileName(path).replace(/\.jsonl?(\.gz)?$/i, '')
}

/** Whether a file's name says what it holds, and nothing of its run. */
export function hasUsualName(path: string): boolean {
  return USUAL_NAME.test(stemOf(path).replace(COPY, ''))
}

/** For a file about one instance, or a list of attempts. */
export function runPlaceOf(path: string, instance?: string): RunPlace {
  const folders = pathSegments(path).slice(0, -1)
  if (folders.at(-1) === instance) folders.pop()
  // The evaluation harness writes logs/run_evaluation/RUN/MODEL/INSTANCE/report.json, with a model's slash as __.
  const [, run, model = ''] = folders.at(-3) === 'run_evaluation' ? folders.splice(-3) : []
  while (PLUMBING.test(folders.at(-1) ?? '')) folders.pop()
  const name = folders.at(-1) ?? ''
  const folder = NO_RUN.test(name) ? '' : folders.join('/')
  return run
    ? { folder, ownName: `${model}.${run}`, model: model.replaceAll('__', '/') }
    : { folder, model: folder && name }
}

/** For a whole run's verdicts. The harness names its own MODEL.RUN.json. */
export function resultsPlaceOf(path: string, isHarnesses = false): RunPlace {
  const place = runPlaceOf(path)
  const stem = stemOf(path)
  if (hasUsualName(path)) return COPY.test(stem) ? { folder: '', model: '' } : place
  // A model's name may hold dots too, as in gpt-4.1, and so may a run's, as in v1.2 or a date.
  const [, model] =
    (isHarnesses && (/^(.+?)\.(?:v\d|20\d\d\.\d\d\b)[\d.]*$/i.exec(stem) ?? /^(.+)\.[^.]+$/.exec(stem))) || []
  return { folder: place.folder, ownName: stem, model: model?.replaceAll('__', '/') ?? stem }
}

/** Verdict files name no model, and by convention their place does. */
export function modelFromPlace({ model }: RunPlace): Partial<TraceFacts> {
  return model ? { model, modelNamedBy: 'folder' } : {}
}

export function placeOfRecord({ format, file }: PartOrigin, instance: string): RunPlace {
  return format === 'swebench-results' ? resultsPlaceOf(file ?? '') : runPlaceOf(file ?? '', instance)
}

export const DID_NOT_RUN =
  'The SWE-bench results say that the patch did not apply, or that its tests did not finish.'
