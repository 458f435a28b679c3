import { HoldfastError } from '#shared/api/result.ts'

export type Environment = Record<string, string | undefined>

// No message repeats the address, which may hold a password.
export function parseBaseUrl(text: string): URL {
  const url = URL.parse(text.trim())
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:')
    throw new HoldfastError(
      'bad-input',
      'The base URL must be an address that starts with http:// or https://.',
    )
  if (url.username || url.password)
    throw new HoldfastError(
      'bad-input',
      "The base URL can't hold a user name or password. Give the key on its own.",
    )
  return url
}

/** The proxy that was chosen, or else the one that the environment names for this address. */
export function proxyFor(target: URL, chosen: string | null | undefined, env: Environment): URL | null {
  const text = chosen?.trim() || fromEnvironment(target, env)
  if (!text) return null
  const proxy = URL.parse(text.includes('://') ? text : `http://${text}`)
  if (proxy?.protocol === 'http:' || proxy?.protocol === 'https:') return proxy
  throw new HoldfastError('bad-input', 'The proxy must be an address that starts with http:// or https://.')
}

function fromEnvironment(target: URL, env: Environment): string | undefined {
  const variable = (name: string): string | undefined => (env[name] || env[name.toUpperCase()])?.trim()
  const exemptions = (variable('no_proxy') ?? '').toLowerCase().split(/[\s,]+/)
  if (isLoopback(target.hostname) || exemptions.some((entry) => exempts(entry, target))) return undefined
  return (target.protocol === 'https:' && variable('https_proxy')) || variable('http_proxy')
}

function isLoopback(hostname: string): boolean {
  return /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f\w\w:\w+\])$/.test(hostname)
}

function exempts(entry: string, { hostname, port, protocol }: URL): boolean {
  if (entry === '*' || `[${entry}]` === hostname) return true
  const [, name, onlyPort] = /^(?:\*?\.)?(.+?)(?::(\d+))?$/.exec(entry) ?? []
  if (!name || (onlyPort && onlyPort !== (port || (protocol === 'https:' ? '443' : '80')))) return false
  return hostname === name || hostname.endsWith(`.${name}`)
}
