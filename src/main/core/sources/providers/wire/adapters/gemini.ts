import type {
  Content,
  GenerateContentConfig,
  GenerationConfig,
  Part,
  ThinkingLevel,
  Tool,
} from '@google/genai'
import { countOf, dig, listOf, recordOf, sumKnown, textOf } from '#core/lib/documents/loose.ts'
import type { Adapter, Fields, ProviderType, Reading } from '../adapter.ts'
import type { ModelRequest } from '../call.ts'
import { argumentObject, bySide, systemText, type Turn } from '../conversation.ts'
import { type Finishes, finishOf, joinedText, namesIn, toolCallOf } from '../reply-fields.ts'

// The SDK has types for the parts of a request, and takes them in another arrangement.
interface Body extends Pick<GenerateContentConfig, 'store'> {
  systemInstruction?: Content
  contents?: Content[]
  tools?: Tool[]
  generationConfig?: GenerationConfig
}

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
  LANGUAGE: 'refusal',
  ESCALATION: 'refusal',
  MODEL_ARMOR: 'refusal',
  IMAGE_SAFETY: 'refusal',
  IMAGE_PROHIBITED_CONTENT: 'refusal',
  IMAGE_RECITATION: 'refusal',
  // The model's own mistakes, which leave it whatever else it said.
  MALFORMED_FUNCTION_CALL: 'stop',
  UNEXPECTED_TOOL_CALL: 'stop',
  TOO_MANY_TOOL_CALLS: 'stop',
}

export const gemini: Adapter = {
  name: 'gemini',
  root: (path) => `${path.replace(/\/v1(beta)?$/, '')}/v1beta`,
  path: ({ model, stream }) =>
    `/models/${encodeURIComponent(bareName(model))}:${stream ? 'streamGenerateContent?alt=sse' : 'generateContent'}`,
  headers: (key): Record<string, string> => (key ? { 'x-goog-api-key': key } : {}),
  privacy: { store: false } satisfies Body,
  settings: (request): Body => ({ generationConfig: generationConfig(request) }),
  effort(level): Body {
    const thinkingLevel = (level === 'max' ? 'xhigh' : level).toUpperCase() as ThinkingLevel
    return {
      generationConfig: {
        thinkingConfig: level === 'none' ? { thinkingBudget: 0 } : { thinkingLevel, includeThoughts: true },
      },
    }
  },
  cap: (tokens): Body => ({ generationConfig: { maxOutputTokens: tokens } }),
  content(turns, request): Body {
    const { tools, jsonSchema } = request
    const system = systemText(turns)
    // A call that goes back as it came may have no id, and then its result has none.
    const unnumbered = new Set(
      turns.flatMap((turn) =>
        turn.role === 'assistant' && turn.echo?.every((part) => !dig(part, 'functionCall', 'id'))
          ? turn.calls.map(({ id }) => id)
          : [],
      ),
    )
    const declarations = tools?.map(({ name, description, parameters }) => ({
      name,
      description,
      parametersJsonSchema: parameters,
    }))
    return {
      systemInstruction: system ? { parts: [{ text: system }] } : undefined,
      contents: bySide(turns, (turn) => partsOf(turn, unnumbered)).map(({ isModel, parts }) => ({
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

function generationConfig({ temperature, seed }: ModelRequest): GenerationConfig {
  return { temperature, seed }
}

function partsOf(turn: Turn, unnumbered: Set<string>): Part[] {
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
      if (turn.echo) return [...turn.echo]
      return [
        ...text,
        ...turn.calls.map(({ id, name, input }) => ({
          functionCall: { id, name, args: argumentObject(input) },
          thoughtSignature: NO_SIGNATURE,
        })),
      ]
    case 'tool': {
      const response = turn.failed ? { error: turn.text } : { output: turn.text }
      return [
        {
          functionResponse: {
            id: unnumbered.has(turn.callId) ? undefined : turn.callId,
            name: turn.name,
            response,
          },
        },
      ]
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
      echo: parts.some(({ thoughtSignature }) => thoughtSignature) ? parts : undefined,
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
    'Holdfast asks Gemini not to log each call. Google still keeps prompts for 55 days. With a free key it may also train on them and have people read them, so use a paid key for holdouts.',
  adapters: { chat: gemini },
}
