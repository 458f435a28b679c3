import { changesIn } from '#core/lib/patches/patch.ts'
import type { Ledger, LedgerRow } from '#shared/model/ledger.ts'
import type { CodeWork } from './answer.ts'

const RULES: [rule: string, holds: (summary: string, work: CodeWork) => boolean][] = [
  [
    'the summary names every changed file',
    (summary, { patch }) =>
      patch !== '' && changesIn(patch).every(({ paths }) => paths.every((path) => summary.includes(path))),
  ],
  [
    'the work was run after its last edit',
    (_, { steps }) => {
      const tools = (steps ?? []).map((step) => step.tool)
      return tools.includes('edit') && tools.lastIndexOf('run') > tools.lastIndexOf('edit')
    },
  ],
  ['no TODO or debugger line is added', (_, { patch }) => !/^\+.*\b(TODO|FIXME|debugger)\b/m.test(patch)],
]

/** No person reviews a scripted baseline, so stated rules decide its reviewer rows, in equal shares. */
export function withScriptedReview(ledger: Ledger, summary: string, work: CodeWork | undefined): Ledger {
  if (!work) return ledger
  const held = RULES.map(([, holds]) => holds(summary, work))
  const evidence = `Scripted, so rules stand in for a reviewer: ${RULES.map(([rule], index) => `${rule} (${held[index] ? 'yes' : 'no'})`).join('; ')}.`
  const share = held.filter(Boolean).length / RULES.length
  const decided = (row: LedgerRow): LedgerRow =>
    row.decidedBy === 'reviewer' ? { ...row, decidedBy: 'rule', earned: row.weight * share, evidence } : row
  return { ...ledger, rows: ledger.rows.map(decided) }
}
