/** A kind of provider, as a user chooses it. The core has the list. */
export interface ProviderKind {
  /** Stored with each provider and each call, so it never changes. */
  name: string
  label: string
  defaultBaseUrl: string | null
  /** Shown to a user who is deciding whether a provider may see holdouts. */
  retention: string
  apis: ProviderApi[]
}

export type ProviderApi = 'chat' | 'responses'
