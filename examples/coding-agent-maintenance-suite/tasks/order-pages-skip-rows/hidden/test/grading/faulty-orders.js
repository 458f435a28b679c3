// Behaves as the code did before the fix: the cursor holds the time alone.
export function listOrders(all, options = {}) {
  const size = options.limit ?? 20
  const before = options.cursor ? readTime(options.cursor) : Infinity
  const rest = all.filter((row) => row.placedAt < before).sort((x, y) => y.placedAt - x.placedAt)
  if (rest.length <= size) return { items: rest, next: null }
  return { items: rest.slice(0, size), next: `t${rest[size - 1].placedAt}` }
}

function readTime(token) {
  if (!/^t\d+$/.test(token)) throw new RangeError('Invalid cursor')
  return Number(token.slice(1))
}
