import { asText, recordOf } from '#core/lib/documents/loose.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { unguardCell } from '#core/lib/tables/formulas.ts'
import { readNumber } from '#core/lib/tables/numbers.ts'
import { openTable, type Table } from '#core/lib/tables/open-table.ts'
import { scoreOn } from '#shared/model/score-scale.ts'
import { counted, excerpt } from '#shared/text/display.ts'
import {
  type FileRecord,
  type ImportContext,
  type Importer,
  type IncomingTrace,
  idFromText,
  importedLedger,
  namedInFile,
  readableIn,
  withVariant,
} from './importer.ts'
import { promptName } from './promptfoo.ts'

/** The results of one provider with one prompt. Newer files have further columns after each. */
interface Column {
  header: string
  provider: string
  label: string
  more: Map<string, string>
}

const OUTPUT_HEADER = /^\[(.+?)\]\s+(\S.*)$/s
const FURTHER = /^(status|score|named scores|metric: .*|grader reason|comment)$/i
// Older files put the result in the cell of the answer.
const RESULT_IN_CELL =
  /^\[(PASS|FAIL|ERROR)\](?: \((-?[\d.,]+)[^\n]*\))?\s*(.*?)(?:(?:\s*\n|(?<=\n))(?:Pass|Fail) Reason: (.*))?$/s

export const promptfooCsv: Importer = {
  format: 'promptfoo-csv',
  hasRows: true,
  async open(document, context) {
    if (document.kind !== 'delimited' && document.kind !== 'zip') return null
    const isHeader = (names: string[]): boolean => names.some((name) => OUTPUT_HEADER.test(name))
    const table = await openTable(document, { isHeader, sheet: context.options.sheet, warn: context.warn })
    for await (const row of table ? readableIn(table) : []) {
      const columns = columnsOf(Object.keys(row))
      return table && columns.some((column) => resultOf(row, column))
        ? entries(table, columns, context)
        : null
    }
    return null
  },
}

function columnsOf(headers: string[]): Column[] {
  const columns: Column[] = []
  for (const header of headers) {
    const [, provider, label = ''] = OUTPUT_HEADER.exec(header.trim().replaceAll('\r\n', '\n')) ?? []
    if (provider) columns.push({ header, provider, label, more: new Map() })
    else if (FURTHER.test(header.trim())) columns.at(-1)?.more.set(header.trim().toLowerCase(), header)
  }
  return columns
}

function resultOf(
  row: Record<string, unknown>,
  { header, more }: Column,
): { status: string; score: string; output: string; reason: string } | null {
  const cell = (name = ''): string => unguardCell(asText(row[name])).replaceAll('\r\n', '\n')
  const status = cell(more.get('status')).trim().toUpperCase()
  if (/^(PASS|FAIL|ERROR)$/.test(status))
    return {
      status,
      score: cell(more.get('score')),
      output: cell(header),
      reason: cell(more.get('grader reason')),
    }
  const [, inCell, score = '', output = '', reason = ''] = RESULT_IN_CELL.exec(cell(header).trim()) ?? []
  return inCell ? { status: inCell, score, output, reason } : null
}

async function* entries(
  table: Table,
  columns: Column[],
  { options, warn }: ImportContext,
): AsyncGenerator<FileRecord> {
  const prompts = new Set(columns.map(({ label }) => label)).size
  if (prompts > 1)
    warn(`It tries ${counted(prompts, 'prompt')}. Each is ranked apart, after its provider's name.`)
  const variantOf = (column: Column): string | undefined => {
    const twins = columns.filter(
      ({ provider, label }) => provider === column.provider && label === column.label,
    )
    const names = [
      (prompts > 1 || options.fullNames) && promptName(column.label),
      twins.length > 1 && `set-up ${twins.indexOf(column) + 1}`,
    ]
    return names.filter(Boolean).join(', ') || undefined
  }

  for await (const { where, read } of table.items()) {
    const row = await Promise.resolve()
      .then(read)
      .then(recordOf, () => null)
    if (!row) yield { where, read: () => read() as never }
    for (const [index, column] of columns.entries()) {
      if (row && (row[column.header] !== null || resultOf(row, column)))
        yield {
          where: `${where}, output ${index + 1}`,
          read: () => incoming(row, columns, column, variantOf(column)),
        }
    }
  }
}

function incoming(
  row: Record<string, unknown>,
  [first]: Column[],
  column: Column,
  variant: string | undefined,
): IncomingTrace {
  const result = resultOf(row, column)
  if (!result) throw new BadInput('The result does not say PASS, FAIL or ERROR.')
  const { status, output, reason } = result
  const cells = Object.entries(row).map(
    ([name, value]) => [name, unguardCell(asText(value)).replaceAll('\r\n', '\n')] as const,
  )
  const given = cells.slice(
    0,
    cells.findIndex(([name]) => name === first?.header),
  )
  const title = given[0]?.[0] === 'Description' ? given[0][1] : undefined
  const vars = given.slice(title === undefined ? 0 : 1)
  const prompt = vars.map(([name, value]) => `${name}: ${value}`).join('\n')
  const passed = status === 'PASS'
  const score =
    (result.score.trim() ? scoreOn(1, readNumber(result.score, 'decimal')) : null) ?? Number(passed) * 100
  return {
    task: {
      id: idFromText('promptfoo', [Object.fromEntries(vars), title]),
      title: title || undefined,
      prompt: prompt || undefined,
    },
    identity: { kind: 'row', record: [column.header, result] },
    variant,
    parts: [
      {
        slot: 'attempt',
        facts: {
          ...namedInFile(withVariant(column.provider, variant)),
          ...(status === 'ERROR' && { status: 'error', statusDetail: output || reason }),
          source: 'promptfoo',
        },
        output: status === 'ERROR' ? null : output,
        steps: [
          { role: 'user', text: prompt },
          ...(status === 'ERROR' ? [] : [{ role: 'assistant' as const, text: output }]),
        ],
        ledger:
          status === 'ERROR'
            ? null
            : importedLedger(
                'assertions',
                score,
                `promptfoo ${passed ? 'passed' : 'failed'} it.\n${reason}`.trim(),
                passed,
              ),
        metadata: { prompt: excerpt(column.label, 2000) },
      },
    ],
  }
}
