export async function* pages(source, table) {
  let after = null
  do {
    const page = await source.fetchPage(table, { after })
    yield page.rows
    after = page.next
  } while (after !== null)
}
