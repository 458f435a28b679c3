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
    rotate(id, secret, now) {
      Object.assign(find(id), { secret, rotatedAt: now })
    },
    /** What the dashboard shows to any member of the customer's team. */
    describe(id) {
      const { secret, ...visible } = find(id)
      return visible
    },
  }
}
