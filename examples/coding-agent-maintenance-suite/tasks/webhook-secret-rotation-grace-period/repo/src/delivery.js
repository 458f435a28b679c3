import { signatureHeader } from './signature.js'

export function buildDelivery(endpoints, id, event, now) {
  const endpoint = endpoints.find(id)
  const body = JSON.stringify(event)
  return { url: endpoint.url, body, headers: { 'x-signature': signatureHeader(endpoint.secret, now, body) } }
}
