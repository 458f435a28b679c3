import { systemCode } from '#core/lib/errors/failure.ts'
import { messageOf } from '#shared/api/result.ts'
import { type Fault, final, passing } from './fault.ts'

const CHECK_ADDRESS = 'Check the base URL, the proxy, and that the server is running.'

const CAUSES: Record<string, [cause: string, advice?: string]> = {
  ECONNREFUSED: ['connection refused', CHECK_ADDRESS],
  ENOTFOUND: ['host not found', CHECK_ADDRESS],
  EAI_AGAIN: ['host not found', CHECK_ADDRESS],
  EHOSTUNREACH: ['host unreachable', CHECK_ADDRESS],
  ENETUNREACH: ['host unreachable', CHECK_ADDRESS],
  UND_ERR_CONNECT_TIMEOUT: ['no connection', CHECK_ADDRESS],
  ECONNRESET: ['connection reset'],
  EPIPE: ['connection reset'],
  UND_ERR_SOCKET: ['disconnected'],
  UND_ERR_RES_CONTENT_LENGTH_MISMATCH: ['truncated body'],
}

/** Sorts what the transport threw. Its own message is left out, because it may hold a proxy's password. */
export function networkFault(error: unknown): Fault {
  const code = systemCode(error) ?? ''
  const known = CAUSES[code]
  if (known) return passing(...known)
  if (/CERT|UNABLE_TO_VERIFY|UND_ERR_PRX_TLS/.test(code))
    return final(
      `untrusted certificate (${code})`,
      'To trust a private authority, give the provider its certificate file.',
    )
  if (code === 'ERR_SSL_WRONG_VERSION_NUMBER' || code === 'ERR_SSL_PACKET_LENGTH_TOO_LONG')
    return final('not a TLS server', 'Try http:// in the base URL.')
  const proxyStatus = /^Proxy [\w ]+\((\d{3})\)/.exec(messageOf(error))?.[1]
  if (proxyStatus) {
    const fault = Number(proxyStatus) >= 500 ? passing : final
    return fault(`proxy answered ${proxyStatus}`, "Check the proxy's address and credentials.")
  }
  return passing(code ? `network error (${code})` : 'network error')
}
