/** How the HTTP client should probe `url`. A timeout of 0 means no deadline. */
export function planProbe(url, config) {
  return { url, tries: config.retries + 1, deadlineMs: config.timeoutMs === 0 ? null : config.timeoutMs }
}
