export const PROVIDER_KINDS = [
  'openai-compatible',
  'openai',
  'anthropic',
  'gemini',
  'openrouter',
  'ollama',
] as const
export type ProviderKind = (typeof PROVIDER_KINDS)[number]

export const DEFAULT_BASE_URLS: Record<ProviderKind, string | null> = {
  'openai-compatible': null,
  openai: 'https://api.openai.com/v1',
  anthropic: 'https://api.anthropic.com',
  gemini: 'https://generativelanguage.googleapis.com',
  openrouter: 'https://openrouter.ai/api/v1',
  ollama: 'http://127.0.0.1:11434',
}

/** Shown to a user who is deciding whether a provider may see holdouts. */
export const RETENTION: Record<ProviderKind, string> = {
  'openai-compatible':
    'These servers share no retention setting, so Holdfast sends none, except "store: false" on the Responses API. Whoever runs the server decides what it keeps.',
  openai:
    'Holdfast asks OpenAI not to store each call. OpenAI may still keep prompts in its abuse logs for up to 30 days, unless your organisation has zero retention.',
  anthropic:
    'Anthropic has no retention setting that Holdfast could send. It may keep prompts for 30 days, or two years if they are flagged, unless your organisation has zero retention.',
  gemini:
    'Gemini has no retention setting that Holdfast could send, and Google keeps prompts for 55 days. With a free key it may also train on them and have people read them, so use a paid key for holdouts.',
  openrouter:
    'Holdfast asks OpenRouter to use only hosts that neither collect nor retain prompts. Hosts may still cache them in memory, and OpenRouter logs them if your account has prompt logging on.',
  ollama:
    'Ollama has no retention setting that Holdfast could send. A local model keeps prompts on its machine, but a cloud model passes them on, unless Ollama runs with OLLAMA_NO_CLOUD=1.',
}
