const invalid = (message) => ({ status: 400, body: { error: { code: 'invalid_request', message } } })

export async function summarize({ text }, { provider, logger }) {
  if (typeof text !== 'string') return invalid('text is required')
  try {
    return { status: 200, body: { summary: (await provider.complete(`Summarize:\n${text}`)).trim() } }
  } catch (error) {
    logger.error(`/summarize failed: ${error.message}`)
    return { status: 500, body: { error: error.message } }
  }
}

export async function translate({ text, language }, { provider, logger }) {
  if (typeof text !== 'string') return invalid('text is required')
  if (typeof language !== 'string') return invalid('language is required')
  try {
    const translation = await provider.complete(`Translate into ${language}:\n${text}`)
    return { status: 200, body: { translation: translation.trim() } }
  } catch (error) {
    logger.error(`/translate failed: ${error.message}`)
    return { status: 200, body: { translation: null, debug: error.stack } }
  }
}
