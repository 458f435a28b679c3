// One registry for the whole process, so that any module can ask about a flag.
const defaults = new Map()
const overrides = new Map()

export function define(name, enabled) {
  if (defaults.has(name)) throw new Error(`Flag ${name} is already defined`)
  defaults.set(name, enabled)
}

export function override(name, account, enabled) {
  if (!defaults.has(name)) throw new Error(`Unknown flag ${name}`)
  overrides.set(`${name}/${account}`, enabled)
}

export function isEnabled(name, account) {
  if (!defaults.has(name)) throw new Error(`Unknown flag ${name}`)
  const key = `${name}/${account}`
  const enabled = overrides.get(key) ?? defaults.get(name)
  overrides.delete(key)
  return enabled
}

/** Forgets everything. The server calls this before it reloads its settings. */
export function reset() {
  defaults.clear()
  overrides.clear()
}
