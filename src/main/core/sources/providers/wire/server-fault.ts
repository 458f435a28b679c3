import { ownEndingIn } from '#core/benchmark/traces/ending.ts'
import { countOf, dig, listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import type { OwnEnding } from '#shared/model/trace.ts'
import type { Fields } from './adapter.ts'
import { LONGEST_HINT_MS, retryHint } from './backoff.ts'
import { type Fault, final, passing } from './fault.ts'

// One table for all providers, because gateways pass on each other's errors.
const STATUS_BY_LABEL = new Map<unknown, number>(
  Object.entries({
    400: ['invalid_request_error', 'invalid_prompt', 'context_length_exceeded', 'exceed_context_size_error'],
    401: ['invalid_api_key', 'authentication_error', 'API_KEY_INVALID'],
    402: [
      'insufficient_quota',
      'credit_balance_exhausted',
      'organization_spend_limit_exceeded',
      'project_spend_limit_exceeded',
      'organization_usage_limit_exceeded',
      'enforced_spend_limit_reached',
      'billing_error',
      'payment_required',
    ],
    403: ['permission_error', 'content_policy_violation', 'refusal'],
    404: ['not_found_error'],
    429: ['rate_limit_exceeded', 'rate_limit_error', 'slow_down'],
    501: ['not_supported_error'],
    503: ['provider_overloaded', 'provider_unavailable', 'server'],
  }).flatMap(([status, labels]) => labels.map((label) => [label, Number(status)] as const)),
)

// These have no label of their own. Each is matched from its start, so that a quoted prompt can't pause a provider.
const BAD_KEY =
  /^(API key (not valid|expired)|(Incorrect|Invalid) API key|Your API key was reported|Method doesn't allow unregistered)/i
const NO_MONEY =
  /^(Your credit balance is too low|You have reached your specified .{0,30}usage limits|Key limit exceeded)/i
const NO_ROUTE = /^No (endpoints found|allowed providers|available (model )?provider)/i

/** Sorts an error that the server reported, whether by its status or inside a 200. */
export function serverFault(
  status: number,
  headers: Record<string, string>,
  reported: unknown,
  now: number,
): Fault {
  const error = recordOf(reported)
  const detail = textOf(reported) ?? textOf(error.message) ?? textOf(error.detail)
  const inBand = status < 300
  const cause = inBand ? 'error inside a 200' : `HTTP ${status}`
  const labelled = labelsOf(error).flatMap((label) => STATUS_BY_LABEL.get(label) ?? [])
  const meant = inBand ? (labelled[0] ?? statusIn(error) ?? 500) : status
  const says = (pattern: RegExp): boolean => pattern.test(detail ?? '')

  if (meant === 402 || labelled.includes(402) || says(NO_MONEY) || isDailyLimit(error))
    return { kind: 'quota', cause: `quota spent (${cause})`, detail }
  if (meant === 401 || labelled.includes(401) || says(BAD_KEY))
    return { kind: 'key', cause: `key refused (${cause})`, detail }
  if (meant < 400)
    return final(
      `redirect (${cause})`,
      'Holdfast follows no redirects. Set the base URL to the final address.',
    )
  // A gateway may pass on the model's own failure under any status but that of a rate limit.
  const endedBy = meant === 429 ? null : ownEndingOf(error, detail)
  if (endedBy) return { kind: 'final', cause, detail, endedBy }
  if (says(NO_ROUTE) || !mayPass(meant, labelled, headers['x-should-retry'])) return final(cause, detail)

  const hintMs = retryHint(headers, error, now)
  if (hintMs === null || hintMs <= LONGEST_HINT_MS)
    return passing(meant === 429 ? `throttled (${cause})` : cause, detail, hintMs)
  const wait = `asked to wait ${Math.ceil(hintMs / 60_000)} minutes (${cause})`
  return { kind: meant === 429 ? 'quota' : 'final', cause: wait, detail }
}

function ownEndingOf(error: Fields, detail: string | null): OwnEnding | null {
  const labels = labelsOf(error)
  return labels.includes('refusal') ? 'refused' : (ownEndingIn(labels.join(' ')) ?? ownEndingIn(detail ?? ''))
}

function mayPass(status: number, labelled: number[], serverSays: string | undefined): boolean {
  if (serverSays === 'true' || serverSays === 'false') return serverSays === 'true'
  if (status === 408 || status === 429) return true
  return status >= 500 && status !== 501 && !labelled.includes(403)
}

/** The most specific first. */
function labelsOf(error: Fields): unknown[] {
  return [
    dig(error, 'metadata', 'error_type'),
    dig(error, 'details', 'error_code'),
    ...listOf(error.details).map((entry) => dig(entry, 'reason')),
    error.code,
    error.type,
  ]
}

function statusIn(error: Fields): number | null {
  const code = countOf(error.code) ?? 0
  return code >= 400 && code < 600 ? code : null
}

function isDailyLimit(error: Fields): boolean {
  return listOf(error.details)
    .flatMap((entry) => listOf(dig(entry, 'violations')))
    .some((violation) => /PerDay|Daily/.test(textOf(dig(violation, 'quotaId')) ?? ''))
}
