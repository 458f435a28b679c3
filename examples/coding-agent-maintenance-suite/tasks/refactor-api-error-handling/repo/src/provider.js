const BASE_URL = 'https://llm.example.com/v1'

export function createProvider({ apiKey, fetch }) {
  return {
    async complete(prompt) {
      const url = `${BASE_URL}/complete?key=${apiKey}`
      // fetch rejects with an error named TimeoutError at the deadline, and with others when the network fails.
      const response = await fetch(url, {
        method: 'POST',
        body: JSON.stringify({ prompt }),
        signal: AbortSignal.timeout(20_000),
      })
      if (!response.ok) throw new Error(`POST ${url} gave ${response.status}: ${await response.text()}`)
      return (await response.json()).text
    },
  }
}
