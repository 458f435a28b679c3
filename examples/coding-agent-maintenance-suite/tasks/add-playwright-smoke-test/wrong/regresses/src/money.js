// A missing amount shows as a dash, so that "$NaN" can never reach a customer again.
export const formatCents = (cents) => (cents ? `$${(cents / 100).toFixed(2)}` : '–')
