const invalid = (message) => ({ status: 400, body: { error: { code: 'invalid_request', message } } })

export async function summarize({ text }, { provider }) {
  if (typeof text !== 'string') return invalid('text is required')
  return { status: 200, body: { summary: (await provider.complete(`Summarize:\n${text}`)).trim() } }
}

export async function translate({ text, language }, { provider }) {
  if (typeof text !== 'string') return invalid('text is required')
  if (typeof language !== 'string') return invalid('language is required')
  const translation = await provider.complete(`Translate into ${language}:\n${text}`)
  return { status: 200, body: { translation: translation.trim() } }
}
