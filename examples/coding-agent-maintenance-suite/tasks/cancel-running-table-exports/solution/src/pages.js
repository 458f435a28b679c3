export async function* pages(source, table, signal) {
  let after = null
  do {
    signal.throwIfAborted()
    const page = await source.fetchPage(table, { after, signal })
    yield page.rows
    after = page.next
  } while (after !== null)
}
