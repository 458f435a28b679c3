import { recordOf } from '#core/lib/documents/loose.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import type { Importer } from './importer.ts'

/** A file that a harness writes beside its traces. In a folder it is skipped, and not a fault. */
export class Companion extends BadInput {
  /** The traces that it describes are in the same import, so it is passed over without a word. */
  isExplained = false
  warnings: string[] = []

  static explained(warnings: string[]): Companion {
    return Object.assign(new Companion(''), { isExplained: true, warnings })
  }
}

export const companions: Importer = {
  format: 'companion',
  async open(file) {
    if (file.kind !== 'object') return null
    const [firstKey = ''] = file.keys
    const first = recordOf(await file.get(firstKey))
    const refuse = (what: string): never => {
      throw new Companion(`It is ${what}, and holds no traces. Import the folder that it is in.`)
    }
    if (file.has('eval_set_id') && file.has('tasks')) refuse("an Inspect eval set's plan")
    if (/\.(eval|json)$/.test(firstKey) && ('eval' in first || 'task_id' in first))
      refuse('an index of Inspect logs')
    if (
      /^([\w.-]+\/[\w.-]+|\d{4})$/.test(firstKey) &&
      typeof first.resolved === 'number' &&
      typeof first.total === 'number'
    )
      refuse('a count of resolved SWE-bench instances')
    return null
  },
}
