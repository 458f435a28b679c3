import { createHmac } from 'node:crypto'

export function digest(secret, time, body) {
  return createHmac('sha256', secret).update(`${time}.${body}`).digest('hex')
}

export function signatureHeader(secrets, time, body) {
  return [`t=${time}`, ...secrets.map((secret) => `v1=${digest(secret, time, body)}`)].join(',')
}
