import { lstatSync, mkdirSync, readlinkSync, symlinkSync, utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { CodingPacket } from '#core/benchmark/tasks/coding-task.ts'
import { isWithin, readInside, walk, writeTree } from '#core/lib/patches/tree.ts'
import { canonicalJson, sha256 } from '#core/lib/signing/canonical.ts'
import { type RecordKind, record } from '#core/storage/chain/record.ts'
import {
  assertBlobIntact,
  hasBlob,
  type PreparedBlob,
  prepareBlob,
  putBlob,
  readBlob,
} from '#core/storage/database/blobs.ts'
import type { Db, ReadDb } from '#core/storage/database/database.ts'
import type { Reporter } from '#shared/api/events.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Preparation } from '#shared/model/coding.ts'

// What a preparation installed is kept in the vault, where it is encrypted and travels with the traces that need it.

type Installed = { path: string } & (
  | {
      blob: string
      executable: boolean
      /** In seconds. Python compiles a file again, at every start, if this differs from what its compiled form states. */
      modified?: number
    }
  | { link: string }
)

const PACKAGE_PATHS = [
  /\/([\w.]+)-(\d[^/-]*)\.dist-info\/METADATA$/,
  /\/go\/cache\/download\/(.+)\/@v\/(.+)\.zip$/,
  /\/maven\/(?:.+\/)([^/]+)\/([^/]+)\/\1-\2\.jar$/,
  /\/vendor\/([\w-]+?)-(\d+\.[^/]+)\/Cargo\.toml$/,
]
const NPM_PACKAGE = /(?:^|\/)node_modules\/((?:@[^/]+\/)?[^/.][^/]*)\/package\.json$/

const LARGEST_FILE = 500 * 2 ** 20
const BATCH_BYTES = 8 * 2 ** 20

export const preparationRecord: RecordKind = {
  kind: 'preparation',
  table: 'preparations',
  select:
    'SELECT 0 AS chain, key, command, manifest, created_at AS createdAt FROM preparations WHERE ref = ?',
  describe: (row) => `the preparation "${row.command}"`,
  audit(db, ref, row) {
    assertBlobIntact(db, String(row.manifest))
    for (const file of manifestOf(db, ref)) if ('blob' in file) assertBlobIntact(db, file.blob)
  },
}

export function preparationKey(
  { coding, files = [] }: CodingPacket,
  versions: Record<string, string>,
): string {
  const inputs =
    coding.prepare?.digest ??
    coding.prepare?.inputs.map((input) => files.find(({ path }) => path === `repo/${input}`)?.sha256)
  return sha256(canonicalJson([coding.prepare, inputs, versions, process.platform, process.arch]))
}

export function findPrepared(db: ReadDb, key: string): number | undefined {
  return db.get<{ ref: number }>('SELECT ref FROM preparations WHERE key = ?', key)?.ref
}

export function keepPrepared(
  db: Db,
  key: string,
  { command, outputs }: Preparation,
  workspace: string,
  reporter: Reporter,
): void {
  const found = [...walk(workspace)].filter(({ path }) => isWithin(path, outputs))
  if (found.length === 0)
    throw new HoldfastError(
      'bad-input',
      `"${command}" made nothing in ${outputs.join(' or ')}. Check the task's prepare.outputs.`,
    )
  const batch: PreparedBlob[] = []
  let bytes = 0
  const flush = (): void => db.write((tx) => void batch.splice(0).map((blob) => putBlob(tx, blob)))
  const manifest = found.map(({ path, isLink }, done): Installed => {
    reporter.progress({ label: 'Storing the dependencies', done, total: found.length })
    if (isLink) return { path, link: readlinkSync(join(workspace, path)) }
    const entry = readInside(workspace, path, LARGEST_FILE)
    if (!entry)
      throw new HoldfastError('bad-input', `"${command}" made ${path}, which is unreadable or over 500 MB.`)
    const hash = sha256(entry.content)
    const modified = Math.floor(lstatSync(join(workspace, path)).mtimeMs / 1000)
    const installed = { path, blob: hash, executable: entry.executable, modified }
    if (hasBlob(db, hash)) return installed
    const blob = prepareBlob(entry.content)
    batch.push(blob)
    bytes += blob.body.length
    if (bytes > BATCH_BYTES) {
      flush()
      bytes = 0
    }
    return installed
  })
  flush()
  db.write((tx) => {
    if (findPrepared(tx, key) !== undefined) return
    const sql = 'INSERT INTO preparations (key, command, manifest, created_at) VALUES (?, ?, ?, ?)'
    record(
      tx,
      preparationRecord,
      tx.run(sql, key, command, putBlob(tx, prepareBlob(JSON.stringify(manifest))), tx.now),
    )
  })
}

export function restorePrepared(db: ReadDb, ref: number, workspace: string): void {
  const manifest = manifestOf(db, ref)
  writeTree(
    workspace,
    manifest
      .values()
      .flatMap((file) =>
        'blob' in file
          ? [[file.path, { content: readBlob(db, file.blob), executable: file.executable }]]
          : [],
      ),
  )
  for (const file of manifest)
    if ('blob' in file && file.modified) utimesSync(join(workspace, file.path), file.modified, file.modified)
  // Links are made last, so that no file is written through one.
  for (const file of manifest) {
    if (!('link' in file)) continue
    mkdirSync(dirname(join(workspace, file.path)), { recursive: true })
    symlinkSync(file.link, join(workspace, file.path))
  }
}

function manifestOf(db: ReadDb, ref: number): Installed[] {
  return JSON.parse(readBlob(db, db.value('SELECT manifest FROM preparations WHERE ref = ?', ref)).toString())
}

/** What a preparation installed, as NAME@VERSION. */
export function packagesOf(db: ReadDb, ref: number): string[] {
  const packages = manifestOf(db, ref).flatMap((file) => {
    const [, npmName] = NPM_PACKAGE.exec(file.path) ?? []
    if (npmName && 'blob' in file)
      return `${npmName}@${/"version"\s*:\s*"([^"]+)"/.exec(String(readBlob(db, file.blob)))?.[1] ?? 'unknown'}`
    return PACKAGE_PATHS.flatMap((pattern) => pattern.exec(file.path)?.slice(1).join('@') ?? [])
  })
  return [...new Set(packages)].sort()
}
