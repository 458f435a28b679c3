import { modelsOf } from '#core/benchmark/traces/counts.ts'
import { fold, MERGED_FROM, type SlottedPart } from '#core/benchmark/traces/fold.ts'
import { type PreparedPart, preparePart } from '#core/benchmark/traces/part.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Params } from '#shared/api/index.ts'
import { withVariant } from '../importer.ts'
/** Gives the part that names a trace's model otherwise than its parts do, if it needs one. */
export type Naming = (parts: SlottedPart[], variant: string | undefined) => PreparedPart[]

/**
 * The name is a part of its own, so that it can be given after the trace arrived. A name that differs only in case
 * from one in the suite, or from one met earlier in the import, takes that spelling.
 */
export function namingFor(
  db: ReadDb,
  { suite, model: given, mergeModels }: Pick<Params<'imports.run'>, 'suite' | 'model' | 'mergeModels'>,
): Naming {
  const known = [...modelsOf(db, suite).reverse(), ...Object.values(mergeModels)]
  const spellings = new Map(known.map((name) => [name.toLowerCase(), name]))
  const spelt = (name: string): string =>
    spellings.get(name.toLowerCase()) ?? (spellings.set(name.toLowerCase(), name) && name)
  const named = (model: string, metadata = {}): PreparedPart[] => [
    preparePart({ slot: 'naming', facts: { model, modelNamedBy: 'user' }, metadata }),
  ]

  return (parts, variant) => {
    const [only] = parts
    const { model = null, modelNamedBy } = only && parts.length === 1 ? only.part.facts : fold(parts).facts
    const merged = model !== null && Object.hasOwn(mergeModels, model) ? mergeModels[model] : undefined
    if (merged === undefined && given !== undefined && modelNamedBy !== 'file' && modelNamedBy !== 'user')
      return named(spelt(withVariant(given, variant)))
    // A folder's name only stands in until a file names the model, so it can't be given for good.
    const name = merged ?? (model === null || modelNamedBy === 'folder' ? model : spelt(model))
    return name === null || name === model ? [] : named(name, { [MERGED_FROM]: model })
  }
}

/** Without its provider, case or punctuation: openai/GPT-4o and gpt_4o are alike. */
export function bareName(model: string): string {
  const [name = '', ...variant] = model.toLowerCase().split(' · ')
  return [name.replace(/^.*\/|^(?:[a-z]+:)+(?=[a-z]+[-\d])/, '').replace(/[\s_@-]/g, ''), ...variant].join()
}
