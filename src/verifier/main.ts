import type { RecomputedResults } from '#shared/api/briefs.ts'
import { resultsCaption } from '#shared/text/verification-summary.ts'
import './no-eval.ts'
import type { FolderReader } from '#core/lib/signing/signed-folder.ts'
import { checkBrief } from '#core/reports/briefs/check.ts'
import { messageOf } from '#shared/api/result.ts'
import { verificationSummary } from '#shared/text/verification-summary.ts'

const element = <Kind extends HTMLElement>(id: string): Kind => document.getElementById(id) as Kind
const chooser = element<HTMLInputElement>('folder')
const signer = element<HTMLInputElement>('signer')
let latest = 0

function show(tone: string, lines: string[], results?: RecomputedResults): void {
  Object.assign(element('result'), { className: tone, textContent: lines.join('\n') })
  // Made here from the evidence. The sender's own HTML is never shown.
  element('results').replaceChildren(...(results ? [tableOf(results)] : []))
}

function tableOf(results: RecomputedResults): HTMLTableElement {
  const table = document.createElement('table')
  table.createCaption().textContent = resultsCaption(results)
  const addRow = (section: HTMLTableSectionElement, tag: 'th' | 'td', texts: string[]): void => {
    const cells = texts.map((textContent, column) =>
      Object.assign(document.createElement(tag), {
        textContent,
        className: results.headers[column]?.endsWith(':') ? 'number' : '',
      }),
    )
    section.insertRow().append(...cells)
  }
  addRow(
    table.createTHead(),
    'th',
    results.headers.map((header) => header.replace(/:$/, '')),
  )
  const body = table.createTBody()
  for (const row of results.rows) addRow(body, 'td', row)
  return table
}

function folderOf(chosen: File[]): FolderReader {
  const files = new Map(chosen.map((file) => [file.webkitRelativePath.replace(/^[^/]*\//, ''), file]))
  return {
    names: [...new Set([...files.keys()].map((path) => path.replace(/\/.*/, '')))],
    async read(name) {
      const file = files.get(name)
      return file ? new Uint8Array(await file.arrayBuffer()) : null
    },
  }
}

async function verify(): Promise<void> {
  const turn = ++latest
  const chosen = [...(chooser.files ?? [])]
  show('', chosen.length > 0 ? ['Checking…'] : [])
  if (chosen.length === 0) return
  try {
    const checked = await checkBrief(folderOf(chosen), { signer: signer.value.trim() || undefined })
    if (turn !== latest) return
    const { ok, signerConfirmed, problems } = checked.verification
    show(
      ok ? (signerConfirmed ? 'good' : 'warn') : 'bad',
      [verificationSummary(checked.verification), ...problems],
      checked.verification.results,
    )
  } catch (error) {
    const advice = 'Choose the folder again, in a current Chrome, Edge, Firefox or Safari.'
    if (turn === latest) show('bad', ['The brief could not be checked.', messageOf(error), advice])
  }
}

document.forms[0]?.addEventListener('submit', (event) => event.preventDefault())
chooser.addEventListener('change', verify)
signer.addEventListener('input', verify)
