import { MASK } from '#shared/model/grade.ts'
import { SCRIPTED, type Step } from '#shared/model/trace.ts'

export type Mask = (text: string) => string

// Models introduce themselves by family and maker, whatever the custodian calls them.
const FAMILIES =
  'anthropic|claude|openai|chatgpt|gpt|codex|gemini|gemma|deepmind|llama|codellama|qwen|qwq|deepseek|mistral|mixtral|' +
  'codestral|devstral|magistral|grok|xai|kimi|moonshot|moonshotai|glm|zhipu|minimax|nemotron|cohere|smollm|openrouter|ollama'
const EDITIONS = 'opus|sonnet|haiku|pro|flash|mini|nano|turbo|coder|instruct|chat|preview|latest|max|lite|oss'
const VERSION = String.raw`[vrk]?\d+(?:\.\d+)*[a-z]?`
const FAMILY = `(?:${FAMILIES}|(?:opus|sonnet|haiku)(?=[-_ ]?\\d)|(?<=\\bI(?: a|['’])m )(?:opus|sonnet|haiku))(?:${VERSION})?(?:[-_ ](?:${EDITIONS}|${FAMILIES}|${VERSION})){0,8}`

// Parts of a name that are also everyday words: masking them would garble the transcript.
const EVERYDAY = new Set(
  `${EDITIONS}|local|small|medium|large|base|model|default|test|main|server|mock|google|meta|scripted|run|runs|results|logs|output`.split(
    '|',
  ),
)

// All ASCII punctuation, so no word needs escaping. A Unicode class here takes ten times as long to compile.
const GAP = '[ -/:-@[-`{-~\u00a0\u2010-\u2015]'
const GAPS = new RegExp(`${GAP}+`, 'g')

// Scripts that write no spaces put a name right beside their own letters.
const IN_WORD = String.raw`[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{N}]`
// A name may follow a terminal's colour code or an escaped line break, both of which end in a letter.
const START = String.raw`(?:(?<!${IN_WORD})|(?<=\x1b\[[\d;]{0,20}m|\\[nrt]))`
const END = `(?!${IN_WORD})`

// As in AGENT@VERSION+PROVIDER/MODEL.
const AGENT = /^([^/@+]+)(?:@[^/+]*)?\+/

/** Replaces each name, in any case and with any separators, and the well-known families. The mask has one length. */
export function maskOf(names: Iterable<string | null>): Mask {
  const known = [...names].filter((name): name is string => Boolean(name))
  const spellings = [...new Set(known.flatMap(spellingsOf))]
  const longestFirst = spellings.sort((a, b) => b.length - a.length)
  const pattern = new RegExp(
    `${START}(?:${[...longestFirst, FAMILY, ...new Set(known.flatMap(familyIn))].join('|')})${END}`,
    'giu',
  )
  return (text) => text.replace(pattern, MASK)
}

/** `Zephyr` for `acme/zephyr-9b`. Such a name is often a word too, so it needs its capital or an introduction. */
function familyIn(name: string): string[] {
  const family = /(?:^|\/)([a-z]{4,})[^/]*\d[^/]*$/.exec(name.toLowerCase())?.[1]
  if (!family || EVERYDAY.has(family)) return []
  return [`(?-i:${family.charAt(0).toUpperCase()})${family.slice(1)}`, `(?<=\\bI(?: a|['’])m )${family}`]
}

function spellingsOf(name: string): string[] {
  const forms = name.startsWith(SCRIPTED)
    ? [name]
    : [name, ...name.split('/'), ...(AGENT.exec(name)?.slice(1) ?? [])]
  return forms.flatMap((form) => {
    const words = form.split(GAPS).filter(Boolean)
    const joined = words.join('')
    const isDistinct =
      /\p{L}/u.test(joined) &&
      joined.length >= (/\d/.test(joined) ? 2 : 3) &&
      !EVERYDAY.has(joined.toLowerCase())
    const widest = Math.max(2, ...(form.match(GAPS) ?? []).map((gap) => gap.length))
    return isDistinct ? [words.join(`${GAP}{0,${widest}}`)] : []
  })
}

/** Masks every string in a value, keys included. */
export function maskDeep<Value>(value: Value, mask: Mask): Value {
  if (typeof value === 'string') return mask(value) as Value
  if (Array.isArray(value)) return value.map((each) => maskDeep(each, mask)) as Value
  if (value === null || typeof value !== 'object') return value
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [mask(key), maskDeep(each, mask)]),
  ) as Value
}

/** `callId` renames a tool call: each provider's ids have a form of their own. */
export function maskStep(step: Step, mask: Mask, callId: (id: string) => string): Step {
  const optional = (text?: string): string | undefined => text && mask(text)
  return {
    role: step.role,
    text: mask(step.text),
    reasoning: optional(step.reasoning),
    toolCalls: step.toolCalls?.map(({ id, name, input }) => ({
      id: id && callId(id),
      name: mask(name),
      input: maskDeep(input, mask),
    })),
    tool: optional(step.tool),
    toolCallId: step.toolCallId && callId(step.toolCallId),
    failure: optional(step.failure),
    images: step.images?.map((image) =>
      image.kind === 'absent' ? { ...image, reference: 'An image that the source only pointed at' } : image,
    ),
  }
}
