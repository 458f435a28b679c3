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

function upgrade({ timeout, ...settings }) {
  return timeout === undefined ? settings : { timeoutMs: timeout * 1000, ...settings }
}

/** Flags beat the environment, which beats the file, which beats the defaults. */
export function loadConfig({ file = {}, env = {}, argv = [], warn = console.warn } = {}) {
  const sources = [
    readSource((_, option) => option.default),
    readSource((key) => file[key]),
    readSource((_, option) => env[option.env]),
    readSource((_, option) => (argv.includes(option.flag) ? argv[argv.indexOf(option.flag) + 1] : undefined)),
  ]
  if (sources.some((source) => 'timeout' in source)) warn('timeout is deprecated: use timeoutMs, in milliseconds')
  // Upgrade each source before merging, so that an old flag still beats a new key in the file.
  return Object.assign({}, ...sources.map(upgrade))
}
