import './no-eval.ts'
import { type BriefFolder, checkBrief } from '#core/reports/briefs/check.ts'
import { renderBody } from '#core/reports/briefs/render-html.ts'
import { messageOf } from '#shared/api/result.ts'
import { verificationSummary } from '#shared/text/verification-summary.ts'

const element = <Kind extends HTMLElement>(id: string): Kind => document.getElementById(id) as Kind
const [chooser, signer] = [element<HTMLInputElement>('folder'), element<HTMLInputElement>('signer')]
let latest = 0

function show(tone: string, lines: string[], brief = ''): void {
  Object.assign(element('result'), { className: tone, textContent: lines.join('\n') })
  // Made here from the evidence, with every string escaped. The sender's own HTML is never shown.
  element('brief').innerHTML = brief
}

function folderOf(chosen: File[]): BriefFolder {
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
      checked.document && renderBody(checked.document),
    )
  } catch (error) {
    const advice = 'Choose the folder again, in a current Chrome, Edge, Firefox or Safari.'
    if (turn === latest) show('bad', ['The brief could not be checked.', messageOf(error), advice])
  }
}

document.forms[0]?.addEventListener('submit', (event) => event.preventDefault())
chooser.addEventListener('change', verify)
signer.addEventListener('input', verify)
