import { countOf, dig, listOf, recordOf, sumKnown, textOf } from '#core/lib/documents/loose.ts'
import type { Adapter, Fields, ProviderType, Reading } from '../adapter.ts'
import type { ModelRequest } from '../call.ts'
import { argumentObject, bySide, systemText, type Turn } from '../conversation.ts'
import { type Finishes, finishOf, joinedText, namesIn, toolCallOf } from '../reply-fields.ts'

// Newer models reject a past call without its thought signature. This is Google's stand-in for a history that has none.
const NO_SIGNATURE = 'skip_thought_signature_validator'

const FINISHES: Finishes = {
  STOP: 'stop',
  MAX_TOKENS: 'length',
  SAFETY: 'refusal',
  RECITATION: 'refusal',
  BLOCKLIST: 'refusal',
  PROHIBITED_CONTENT: 'refusal',
  SPII: 'refusal',
}

export const gemini: Adapter = {
  name: 'gemini',
  root: (path) => `${path.replace(/\/v1(beta)?$/, '')}/v1beta`,
  path: ({ model, stream }) =>
    `/models/${encodeURIComponent(bareName(model))}:${stream ? 'streamGenerateContent?alt=sse' : 'generateContent'}`,
  headers: (key): Record<string, string> => (key ? { 'x-goog-api-key': key } : {}),
  settings: (request) => ({ generationConfig: generationConfig(request) }),
  content(turns, request) {
    const { tools, jsonSchema } = request
    const system = systemText(turns)
    const declarations = tools?.map(({ name, description, parameters }) => ({
      name,
      description,
      parametersJsonSchema: parameters,
    }))
    return {
      systemInstruction: system && { parts: [{ text: system }] },
      contents: bySide(turns, partsOf).map(({ isModel, parts }) => ({
        role: isModel ? 'model' : 'user',
        parts,
      })),
      tools: declarations?.length ? [{ functionDeclarations: declarations }] : undefined,
      generationConfig: {
        ...generationConfig(request),
        responseMimeType: jsonSchema && 'application/json',
        responseJsonSchema: jsonSchema?.schema,
      },
    }
  },
  read,
  modelsPath: '/models?pageSize=1000',
  models: (document) => namesIn(document.models, 'name')?.map(bareName) ?? null,
}

function bareName(model: string): string {
  return model.replace(/^models\//, '')
}

function generationConfig({ temperature, seed, maxTokens }: ModelRequest): Fields {
  return { temperature, seed, maxOutputTokens: maxTokens }
}

function partsOf(turn: Turn): Fields[] {
  const text = turn.text ? [{ text: turn.text }] : []
  switch (turn.role) {
    case 'system':
      return []
    case 'user':
      return [
        ...text,
        ...turn.images.map(({ mediaType, base64 }) => ({
          inlineData: { mimeType: mediaType, data: base64 },
        })),
      ]
    case 'assistant':
      return [
        ...text,
        ...turn.calls.map(({ id, name, input }) => ({
          functionCall: { id, name, args: argumentObject(input) },
          thoughtSignature: NO_SIGNATURE,
        })),
      ]
    case 'tool': {
      const response = turn.failed ? { error: turn.text } : { output: turn.text }
      return [{ functionResponse: { id: turn.callId, name: turn.name, response } }]
    }
  }
}

function read(documents: Fields[]): Reading {
  const latest = (field: string): unknown => documents.findLast((document) => document[field])?.[field]
  const candidates = documents.map((document) => recordOf(listOf(document.candidates)[0]))
  const blocked = textOf(dig(latest('promptFeedback'), 'blockReason'))
  const rawFinish =
    blocked ?? textOf(candidates.findLast((candidate) => candidate.finishReason)?.finishReason)
  if (rawFinish === null) return { kind: 'unfinished' }
  const parts = candidates.flatMap((candidate) => listOf(dig(candidate, 'content', 'parts'))).map(recordOf)
  const said = parts.filter((part) => !part.thought)
  const thought = parts.filter((part) => part.thought)
  const toolCalls = parts
    .flatMap((part) => (part.functionCall ? [recordOf(part.functionCall)] : []))
    .map(({ id, name, args }) => toolCallOf(id, name, args))
  const usage = recordOf(latest('usageMetadata'))
  return {
    kind: 'reply',
    reply: {
      text: joinedText(said, 'text'),
      reasoning: joinedText(thought, 'text') || null,
      toolCalls,
      finish: blocked ? 'refusal' : finishOf(FINISHES, rawFinish, toolCalls),
      rawFinish,
      model: textOf(latest('modelVersion')),
      responseId: textOf(latest('responseId')),
      inputTokens: sumKnown([countOf(usage.promptTokenCount), countOf(usage.toolUsePromptTokenCount)]),
      cachedTokens: countOf(usage.cachedContentTokenCount),
      outputTokens: sumKnown([countOf(usage.candidatesTokenCount), countOf(usage.thoughtsTokenCount)]),
      costUsd: null,
    },
  }
}

export const geminiProvider: ProviderType = {
  name: 'gemini',
  label: 'Gemini',
  defaultBaseUrl: 'https://generativelanguage.googleapis.com',
  retention:
    'Gemini has no retention setting that Holdfast could send, and Google keeps prompts for 55 days. With a free key it may also train on them and have people read them, so use a paid key for holdouts.',
  adapters: { chat: gemini },
}
