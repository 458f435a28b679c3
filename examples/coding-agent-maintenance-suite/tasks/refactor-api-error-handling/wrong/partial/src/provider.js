import { ApiError } from './errors.js'

const BASE_URL = 'https://llm.example.com/v1'

function unreachable(error) {
  const code = error.name === 'TimeoutError' ? 'provider_timeout' : 'provider_unavailable'
  throw new ApiError(code, { detail: error.message })
}

async function refusal(response) {
  const detail = `provider gave ${response.status}: ${await response.text().catch(unreachable)}`
  if (response.status !== 429) return new ApiError('provider_unavailable', { detail })
  return new ApiError('rate_limited', { detail, retryAfter: response.headers.get('retry-after') })
}

export function createProvider({ apiKey, fetch }) {
  return {
    async complete(prompt) {
      const url = `${BASE_URL}/complete?key=${apiKey}`
      // fetch rejects with an error named TimeoutError at the deadline, and with others when the network fails.
      const response = await fetch(url, {
        method: 'POST',
        body: JSON.stringify({ prompt }),
        signal: AbortSignal.timeout(20_000),
      }).catch(unreachable)
      if (!response.ok) throw await refusal(response)
      return (await response.json().catch(unreachable)).text
    },
  }
}
