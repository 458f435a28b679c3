import { signingSecrets } from './endpoints.js'
import { signatureHeader } from './signature.js'

export function buildDelivery(endpoints, id, event, now) {
  const endpoint = endpoints.find(id)
  const body = JSON.stringify(event)
  const signature = signatureHeader(signingSecrets(endpoint, now), now, body)
  return { url: endpoint.url, body, headers: { 'x-signature': signature } }
}
