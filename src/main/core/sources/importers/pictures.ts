import type { StepDraft } from '#core/benchmark/traces/part.ts'
import type { ImportPath } from './file-set.ts'

const PICTURE = /\.(png|jpe?g|gif|webp)$/i

/**
 * The picture that a log names, as a data URI, if it lies beside the log among the imported files. Otherwise the name.
 * A log often has a path on the machine that wrote it, so the path's last folder and name are tried too.
 */
export async function pictureBeside(place: ImportPath, reference: string): Promise<string> {
  if (/^(data|https?):/i.test(reference) || !PICTURE.test(reference)) return reference
  const names = reference.split(/[\\/]/)
  const file = [names, names.slice(-2), names.slice(-1)]
    .map((each) => place.near(each.join('/')))
    .find(({ exists }) => exists)
  if (!file) return reference
  place.picturesRead.add(file.path)
  return `data:;base64,${(await file.read()).toString('base64')}`
}

export async function withPicturesBeside(place: ImportPath, steps: StepDraft[]): Promise<StepDraft[]> {
  for (const step of steps)
    if (step.images?.length)
      step.images = await Array.fromAsync(step.images, (image) => pictureBeside(place, image))
  return steps
}
