import { X509Certificate } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { createSecureContext, getCACertificates, type SecureContext } from 'node:tls'
import { decodeText } from '#core/lib/documents/decode.ts'
import { causeOfFailure, systemCode } from '#core/lib/errors/failure.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import { HoldfastError } from '#shared/api/result.ts'

/** The certificates in a PEM or DER file, as PEM. */
export function readCertificates(file: string): string {
  try {
    const bytes = readFileSync(resolvePath(file))
    const blocks = decodeText(bytes).match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g)
    return (blocks ?? [bytes]).map((each) => new X509Certificate(each).toString()).join('')
  } catch (error) {
    const cause = systemCode(error)?.startsWith('ERR_OSSL')
      ? 'It holds no certificate.'
      : causeOfFailure(error)
    throw new HoldfastError('bad-input', `${file}: ${cause}`)
  }
}

/** Node's own authorities, the system's, which is where a company installs its own, and the provider's. */
export function trusting(authorities: string | undefined): SecureContext {
  return createSecureContext({
    ca: [
      ...getCACertificates('default'),
      ...getCACertificates('system'),
      ...(authorities ? [authorities] : []),
    ],
  })
}
