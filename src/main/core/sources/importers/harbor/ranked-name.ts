import { type ImportContext, withVariant } from '../importer.ts'

/** The model, or with `--full-names` the model and its agent. It warns where two agents would share a row. */
export function rankedName(
  model: string | null,
  agent: string | null,
  { place, options, warn }: ImportContext,
): string | null {
  if (model === null || agent === null) return model
  if (options.fullNames) return withVariant(model, agent)
  const first = place.once(`agent of ${model}`, () => agent)
  if (first !== agent)
    warn({
      message: `${model} ran under the agents ${first} and ${agent}, which are ranked as one.`,
      remedy: { code: 'rank-by-agent' },
    })
  return model
}
