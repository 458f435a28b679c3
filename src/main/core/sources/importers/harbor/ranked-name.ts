import { type ImportContext, withVariant } from '../importer.ts'

/** The model, or with `--full-names` the model and its agent. Either way, two agents are two candidates. */
export function rankedName(
  model: string | null,
  agent: string | null,
  { options }: ImportContext,
): string | null {
  return model !== null && agent !== null && options.fullNames ? withVariant(model, agent) : model
}
