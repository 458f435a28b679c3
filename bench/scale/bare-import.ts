import { randomBytes } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { createInterface } from 'node:readline'
import { compress } from '#core/storage/database/blobs.ts'
import { openDatabase } from '#core/storage/database/database.ts'

// The least that any importer must do: parse each record, compress it and insert it, with the vault's
// cipher, durability and compression, 500 to a transaction. It has no index, chain or check for duplicates.

const db = openDatabase('bare.db', randomBytes(32), () => new Date(), true)
db.write((tx) => tx.exec('CREATE TABLE records (task TEXT, body BLOB) STRICT'))
let batch: [task: string, body: Buffer][] = []
function flush(): void {
  db.write((tx) => {
    for (const record of batch) tx.run('INSERT INTO records VALUES (?, ?)', ...record)
  })
  batch = []
}
for (const file of process.argv.slice(2)) {
  for await (const line of createInterface(createReadStream(file, { highWaterMark: 2 ** 20 }))) {
    // The lines that open and close a log's list of samples.
    if (line.endsWith('[') || line.startsWith(']')) continue
    const { id, task } = JSON.parse(line.endsWith(',') ? line.slice(0, -1) : line)
    if (batch.push([String(task ?? id), compress(line)]) === 500) flush()
  }
}
flush()
console.log(db.value('SELECT count(*) FROM records'))
db.close()
