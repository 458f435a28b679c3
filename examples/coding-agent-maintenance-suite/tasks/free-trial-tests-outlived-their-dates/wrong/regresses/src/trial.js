const DAY_MS = 24 * 60 * 60 * 1000
const TRIAL_DAYS = 14
const WARNING_DAYS = 3

/** `startedAt` is an ISO timestamp. */
export function trialStatus({ startedAt }, now = Date.parse('2021-03-15T12:00:00Z')) {
  const left = Date.parse(startedAt) + TRIAL_DAYS * DAY_MS - now
  if (left <= 0) return { state: 'expired', daysLeft: 0 }
  const daysLeft = Math.ceil(left / DAY_MS)
  return { state: daysLeft <= WARNING_DAYS ? 'ending' : 'active', daysLeft }
}
