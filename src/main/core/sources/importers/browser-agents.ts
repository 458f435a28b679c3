import type { StepDraft } from '#core/benchmark/traces/part.ts'
import type { JsonList } from '#core/lib/documents/json-document.ts'
import { asText, dig, listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { amountOf, flagOf } from '#core/lib/documents/quoted.ts'
import type { Json } from '#shared/model/json.ts'
import { asDataUri, chatStep, countToolCalls, lastAnswer } from './chat.ts'
import type { ImportPath } from './file-set.ts'
import { type Importer, type IncomingTrace, idFromText, readableIn } from './importer.ts'
import { pictureBeside, withPicturesBeside } from './pictures.ts'

type Fields = Record<string, unknown>

const WEBVOYAGER_TASK = /^Now given a task: (.*?)\s*Please interact with (\S+) and get the answer/s

/** Its log holds a placeholder for each screenshot, or no trace of an old one, and screenshotN.png is of its Nth turn. */
export const webVoyager: Importer = {
  format: 'webvoyager',
  async open(file, { place }) {
    const asked = file.kind === 'list' && file.sample.find((message) => dig(message, 'role') === 'user')
    const [, question, site] = WEBVOYAGER_TASK.exec(asked ? chatStep(asked, 0).text : '') ?? []
    if (file.kind !== 'list' || !question) return null

    async function read(list: JsonList): Promise<IncomingTrace> {
      const messages = await Array.fromAsync(list.items(), (item) => item.read())
      const steps = messages.map(chatStep)
      for (const [index, turn] of steps.filter(({ role }) => role === 'user').entries()) {
        const name = `screenshot${index + 1}.png`
        const isPlaceholder = turn.images?.some((image) => image.endsWith('{b64_img}'))
        if (isPlaceholder || (!turn.images?.length && place.near(name).exists))
          turn.images = [await pictureBeside(place, name)]
      }
      const prompt = `${question}\n\nOn ${site}`
      const last = lastAnswer(steps)
      return {
        task: { id: idFromText('webvoyager', prompt), prompt },
        identity: { kind: 'keyed', key: [], record: steps.map(({ text }) => text) },
        parts: [
          {
            slot: 'attempt',
            facts: {
              source: 'WebVoyager',
              toolCalls: 0,
              actions: steps.filter(({ role }) => role === 'assistant').length,
            },
            output: /^Action: ANSWER[; ]+(.*)/ms.exec(last ?? '')?.[1] ?? last,
            steps,
          },
        ],
      }
    }
    return [{ where: 'whole file', read: () => read(file) }]
  },
}

/** What an agent's `save_history` writes. */
export const browserUse: Importer = {
  format: 'browser-use',
  async open(file, { place }) {
    if (file.kind !== 'object' || !file.has('history')) return null
    for await (const first of readableIn({ items: () => file.items('history') })) {
      if (!('model_output' in first && 'state' in first)) break
      return [
        {
          where: 'whole file',
          read: async () => browsed(listOf(await file.get('history')).map(recordOf), place),
        },
      ]
    }
    return null
  },
}

async function browsed(history: Fields[], place: ImportPath): Promise<IncomingTrace> {
  const prompt = history
    .map(({ state_message: said }) => /<user_request>\s*(.*?)\s*<\/user_request>/s.exec(asText(said))?.[1])
    .find(Boolean)
  const steps = await withPicturesBeside(place, [
    ...(prompt ? [{ role: 'user' as const, text: prompt }] : []),
    ...history.flatMap(turnSteps),
  ])
  const end = history
    .flatMap(({ result }) => listOf(result).map(recordOf))
    .findLast(({ is_done: isDone }) => flagOf(isDone))
  const [start, stop] = [
    dig(history[0]?.metadata, 'step_start_time'),
    dig(history.at(-1)?.metadata, 'step_end_time'),
  ].map(amountOf)
  const record = [start, steps.map(({ text, toolCalls }) => [text, toolCalls?.length])]
  return {
    task: { id: idFromText('browser-use', prompt ?? record), prompt },
    identity: {
      kind: 'keyed',
      key: [start ?? null],
      record: history.map(({ state }) => dig(state, 'url')).concat(end?.extracted_content),
    },
    parts: [
      {
        slot: 'attempt',
        facts: {
          source: 'browser-use',
          createdAt: start ? new Date(start * 1000).toJSON() : null,
          latencyMs: start && stop ? Math.round((stop - start) * 1000) : null,
          toolCalls: countToolCalls(steps),
        },
        output: textOf(end?.extracted_content),
        steps,
        // The agent's word for itself is no verdict.
        metadata: { 'the agent says that it succeeded': flagOf(end?.success) },
      },
    ],
  }
}

function turnSteps({ model_output: output, result, state }: Fields): StepDraft[] {
  const { url, title, screenshot, screenshot_path: path } = recordOf(state)
  const picture = textOf(path) ?? textOf(screenshot)
  const said = { ...recordOf(output), ...recordOf(dig(output, 'current_state')) }
  const toolCalls = listOf(said.action).flatMap((action) =>
    Object.entries(recordOf(action))
      .filter(([, input]) => input !== null)
      .map(([name, input]) => ({ id: null, name, input: input as Json })),
  )
  const reply: StepDraft = {
    role: 'assistant',
    text: [said.evaluation_previous_goal, said.memory, said.next_goal]
      .flatMap((each) => textOf(each) ?? [])
      .join('\n\n'),
    reasoning: textOf(said.thinking) ?? undefined,
    toolCalls: toolCalls.length > 0 ? toolCalls : undefined,
  }
  return [
    {
      role: 'tool',
      tool: 'browser',
      text: [title, url].flatMap((each) => textOf(each) ?? []).join('\n'),
      images: picture ? [asDataUri(picture)] : [],
    },
    ...(output ? [reply] : []),
    ...listOf(result)
      .map(recordOf)
      .map(
        ({ extracted_content: content, long_term_memory: memory, error }, index): StepDraft => ({
          role: 'tool',
          tool: toolCalls[index]?.name ?? 'browser',
          text: textOf(content) ?? textOf(memory) ?? '',
          failure: textOf(error) ?? undefined,
        }),
      ),
  ]
}
