import { pages } from './pages.js'

export async function runExport(table, { source, storage, signal, onCommit }) {
  const file = await storage.create(`${table}.jsonl`)
  try {
    for await (const rows of pages(source, table, signal)) {
      await file.append(rows.map((row) => `${JSON.stringify(row)}\n`).join(''))
    }
    signal.throwIfAborted()
    onCommit()
    await file.commit()
  } catch (error) {
    await file.discard()
    throw error
  }
}
