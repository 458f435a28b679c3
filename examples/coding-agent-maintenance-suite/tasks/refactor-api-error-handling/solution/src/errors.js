const KINDS = {
  rate_limited: { status: 429, message: 'Too many requests. Try again shortly.' },
  provider_timeout: { status: 504, message: 'The language service took too long to answer.' },
  provider_unavailable: { status: 502, message: 'The language service is unavailable.' },
  internal: { status: 500, message: 'Something went wrong on our side.' },
}

/** `message` is safe to show to a client. `detail` is for the server's log only. */
export class ApiError extends Error {
  name = 'ApiError'

  constructor(code, { detail, retryAfter } = {}) {
    super(KINDS[code].message)
    this.code = code
    this.status = KINDS[code].status
    this.detail = detail
    this.retryAfter = retryAfter
  }

  toResponse() {
    const headers = this.retryAfter ? { 'retry-after': this.retryAfter } : {}
    return { status: this.status, headers, body: { error: { code: this.code, message: this.message } } }
  }
}
