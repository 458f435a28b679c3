import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { runnableVault } from './runs.ts'
import { scratch } from './scratch.ts'

export const question = (id, prompt, value, more = {}) =>
  JSON.stringify({ id, prompt, checks: [{ type: 'contains', value }], ...more })

const TASKS = [
  question(
    'harbour-fees',
    'What does the harbour charge a trawler for one night at the eastern quay?',
    'forty',
  ),
  question('lamp-oil', 'How many casks of oil does the northern lighthouse burn in a winter?', 'seven'),
  question('tide-table', 'At which hour does the spring tide turn beneath the old swing bridge?', 'noon'),
  question('open-sample', 'Say how many masts a ketch has.', 'two', { split: 'public' }),
]

export const NEW_TASK = question(
  'pilot-boats',
  'Count the vessels that guide tankers past the sandbank on Sundays.',
  'nine',
)

/** A sealed suite of four tasks, run by two models with two seeds, and its first brief. `small` fails lamp-oil. */
export async function briefedMonth() {
  const provider = { answers: { small: 'forty, 7, noon, two, nine', large: 'forty, seven, noon, two, nine' } }
  const vault = await runnableVault(
    { 'tasks.jsonl': TASKS.join('\n') },
    { respond: ({ model }) => ({ text: provider.answers[model] }) },
  )
  const folder = scratch()
  const at = (name) => join(folder, name)
  const issue = async (name, more = {}) => ({
    ...(await vault.call('briefs.issue', {
      suite: 'suite',
      out: at(name),
      draft: { client: 'Harbour board' },
      ...more,
    })),
    markdown: readFileSync(at(`${name}/brief.md`), 'utf8'),
    evidence: more.anonymous ? null : JSON.parse(readFileSync(at(`${name}/evidence.json`), 'utf8')),
  })
  await vault.call('suites.seal', { suite: 'suite', out: at('first.seal.json') })
  await vault.run({ models: ['local/small', 'local/large'], seeds: [1, 2] })
  const first = await issue('first')
  const disputed = first.evidence.traces.find(({ passed }) => passed === false)
  return { ...vault, provider, at, issue, first, disputed }
}
