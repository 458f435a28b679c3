import type { Evidence } from './evidence.ts'
import { NO_HISTORY } from './history/schema.ts'
import { relabel } from './relabel.ts'

const COMPANY_WORDS = new Set(['the', 'and', 'inc', 'ltd', 'llc', 'plc', 'corp', 'gmbh', 'group', 'company'])

/** Drops whatever was written about the client's work, and withholds any name that is left and mentions the client. */
export function anonymise(evidence: Evidence, earlierClients: string[]): Evidence {
  const mentions = mentionTest([evidence.prose.client, ...earlierClients].join(' '))
  const label = (text: string): string => (mentions(text) ? 'withheld' : text)
  const own = evidence.candidates.map(({ model }) => model).filter(mentions)
  const model = (name: string): string =>
    own.includes(name) ? `Private model ${own.indexOf(name) + 1}` : name
  const { tasks, traces, ...rest } = relabel(evidence, label)
  return {
    ...rest,
    suite: { id: '', title: '', version: label(rest.suite.version) },
    issuer: { ...rest.issuer, name: mentions(rest.issuer.name) ? 'the signer' : rest.issuer.name },
    countersigner: null,
    previous: null,
    ...NO_HISTORY,
    seals: [],
    volume: undefined,
    prose: {
      client: '',
      question: '',
      summary: '',
      nextStep: '',
      limits: '',
      contact: mentions(rest.prose.contact) ? '' : rest.prose.contact,
    },
    rubric: rest.rubric.map((each) => ({ ...each, component: label(each.component) })),
    caveats: rest.caveats.map(label),
    // What a model refuses would hint at its maker.
    notSent: [],
    findings: [],
    preferences: [],
    candidates: rest.candidates.map((each) => ({
      ...each,
      model: model(each.model),
      name: '',
      shownAs: undefined,
    })),
    tasks: tasks.map((task) => ({ ...task, domain: null, category: null })),
    traces: traces.map((trace, index) => ({
      ...trace,
      model: trace.model && model(trace.model),
      ...(own.includes(evidence.traces[index]?.model ?? '') && { provider: null, modelVersion: null }),
      // Reviewers are only counted, so they keep the names that tell them apart.
      grades: evidence.traces[index]?.grades,
      shown: undefined,
      failureReason: undefined,
    })),
  }
}

function mentionTest(client: string): (text: string) => boolean {
  const wordsOf = (text: string): string[] =>
    text
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  const telling = wordsOf(client).filter((word) => !COMPANY_WORDS.has(word))
  return (text) => {
    const words = wordsOf(text)
    return telling.some((word) =>
      word.length > 2 || /\P{ASCII}/u.test(word) ? words.join('').includes(word) : words.includes(word),
    )
  }
}
