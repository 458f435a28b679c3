import { DEPRECATED, OPTIONS } from './options.js'

function readSource(valueOf) {
  const settings = {}
  for (const [key, option] of Object.entries({ ...OPTIONS, ...DEPRECATED })) {
    const raw = valueOf(key, option)
    if (raw === undefined) continue
    const value = Number(raw)
    if (!Number.isFinite(value) || value < 0) throw new RangeError(`${key} must be a number, 0 or more`)
    settings[key] = value
  }
  return settings
}

/** Flags beat the environment, which beats the file, which beats the defaults. */
export function loadConfig({ file = {}, env = {}, argv = [], warn = console.warn } = {}) {
  const sources = [
    readSource((_, option) => option.default),
    readSource((key) => file[key]),
    readSource((_, option) => env[option.env]),
    readSource((_, option) => (argv.includes(option.flag) ? argv[argv.indexOf(option.flag) + 1] : undefined)),
  ]
  const [defaults, ...given] = sources
  const { timeout, ...settings } = Object.assign({}, ...given)
  if (timeout !== undefined) {
    warn('timeout is deprecated: use timeoutMs, in milliseconds')
    settings.timeoutMs ??= timeout * 1000
  }
  return { ...defaults, ...settings }
}
