import type { Effort } from '#shared/model/model-settings.ts'
import type { ProviderKind } from '#shared/model/provider-kind.ts'
import type { Endpoint, ModelRequest, Reply } from './call.ts'
import type { Turn } from './conversation.ts'

export type Fields = Record<string, unknown>

/** What the JSON documents of a successful HTTP response amount to. */
export type Reading =
  | { kind: 'reply'; reply: Reply }
  | { kind: 'error'; error: unknown }
  | { kind: 'unfinished' }
  | { kind: 'empty' }

/** One wire format. Every member is pure, so that a replay needs no network. */
export interface Adapter {
  /** Stored with each exchange, so it never changes. */
  name: string
  /** The API's root, from the path of a base URL without its trailing slash. */
  root(path: string, base: URL): string
  path(request: ModelRequest, base: URL): string
  headers(key: string | null): Record<string, string>
  /** Headers that change what the server does, and so are recorded among the settings. */
  settingHeaders?: Record<string, string>
  /** Fields of the body that keep a prompt private. They are put into an agent's calls too. */
  privacy?: Fields
  settings(request: ModelRequest): object
  /** The fields that set a reasoning effort, and an output cap. An agent's calls get them too. */
  effort(level: Effort): object
  cap(tokens: number): object
  /** Whether a request must have a cap. */
  needsCap?: true
  /** The rest of the body: messages, tools and schema. */
  content(turns: Turn[], request: ModelRequest): object
  /** A plain response is one document and a stream is many. `sent` is the request's body. */
  read(documents: Fields[], sent: string): Reading
  modelsPath: string
  /** For a provider that lists its models to anyone, a path that does need the key. */
  keyCheckPath?: string
  /** `null` if the document is not a list of models. */
  models(document: Fields): string[] | null
}

/** All that Holdfast knows of one kind of provider. `registry.ts` lists each. */
export interface ProviderType extends Omit<ProviderKind, 'apis'> {
  /** The first is the default. */
  adapters: { chat: Adapter; responses?: Adapter }
  /** The paths that an agent may call on it, each with the kind and the API that speak it. */
  agentRoutes?: Record<string, Route>
}

/** The wire format that a path is spoken in. */
export type Route = Required<Pick<Endpoint, 'kind' | 'api'>>
