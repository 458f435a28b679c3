const GRACE_SECONDS = 24 * 60 * 60

/** The secrets that sign at `now`, oldest first. */
export function signingSecrets({ secret, retiring = [] }, now) {
  return [...retiring.filter((old) => now < old.until).map((old) => old.secret), secret]
}

/** `rows` is the stored table: `{ id, url, secret }` for each endpoint. Changes are made in place. */
export function createEndpoints(rows) {
  function find(id) {
    const row = rows.find((candidate) => candidate.id === id)
    if (!row) throw new Error(`Unknown endpoint ${id}`)
    return row
  }
  return {
    find,
    /** `now` is in Unix seconds, as everywhere in this package. */
    rotate(id, secret, now, { compromised = false } = {}) {
      const row = find(id)
      const previous = [...(row.retiring ?? []), { secret: row.secret, until: now + GRACE_SECONDS }]
      const retiring = compromised ? [] : previous.filter((old) => now < old.until)
      Object.assign(row, { secret, retiring, rotatedAt: now })
    },
    /** What the dashboard shows to any member of the customer's team. */
    describe(id) {
      const { secret, retiring, ...visible } = find(id)
      return visible
    },
  }
}
