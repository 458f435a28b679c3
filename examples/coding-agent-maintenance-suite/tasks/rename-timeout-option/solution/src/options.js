/** Every setting, by its key in the settings file. All are numbers. */
export const OPTIONS = {
  timeoutMs: { flag: '--timeout-ms', env: 'PINGER_TIMEOUT_MS', default: 10_000, help: 'Milliseconds to wait' },
  retries: { flag: '--retries', env: 'PINGER_RETRIES', default: 2, help: 'Further tries after a failure' },
}

/** Old names, which are still read but are left out of the help. */
export const DEPRECATED = {
  timeout: { flag: '--timeout', env: 'PINGER_TIMEOUT' },
}

export function helpText() {
  const lines = Object.values(OPTIONS).map((option) => `  ${option.flag.padEnd(14)}${option.help} (${option.default})`)
  return ['Usage: pinger [options] URL', ...lines].join('\n')
}
