/** Every setting, by its key in the settings file. All are numbers. */
export const OPTIONS = {
  timeout: { flag: '--timeout', env: 'PINGER_TIMEOUT', default: 10, help: 'Seconds to wait for a reply' },
  retries: { flag: '--retries', env: 'PINGER_RETRIES', default: 2, help: 'Further tries after a failure' },
}

export function helpText() {
  const lines = Object.values(OPTIONS).map((option) => `  ${option.flag.padEnd(14)}${option.help} (${option.default})`)
  return ['Usage: pinger [options] URL', ...lines].join('\n')
}
