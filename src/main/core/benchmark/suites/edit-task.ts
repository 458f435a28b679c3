import { statSync } from 'node:fs'
import { basename } from 'node:path'
import { z } from 'zod'
import { resolvePath } from '#core/lib/files/paths.ts'
import { isPlainPath } from '#core/lib/patches/tree.ts'
import { prepareBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Exposure } from '#shared/api/tasks.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { recordExposure } from '../holdouts/exposures.ts'
import { filled } from '../scoring/check-type.ts'
import { unsealingWarnings } from '../tasks/states.ts'
import { requireSuite } from '../tasks/suites.ts'
import { type ReadFile, readTaskFile } from '../tasks/task-files.ts'
import { type CurrentTask, findTask, requireTask, versionsOf } from '../tasks/tasks.ts'
import { completeTask } from './complete-task.ts'
import { readFiles } from './folder/read-files.ts'
import { checkFlaws, refuseMistakes, toMistake, validate } from './mistakes.ts'
import { reviseSuite, type WrittenTask } from './revise.ts'
import { taskSchema } from './schema.ts'

// The editor names the files to keep by their path; their content is already in the vault.
const editedTask = taskSchema
  .omit({ $schema: true, id: true })
  .extend({ files: z.array(z.string()).default([]) })
// A task that came with an import can be relabelled without first being given a prompt and checks.
const editedImport = editedTask.partial({ prompt: true }).extend({ retirementStatus: filled.optional() })

export function saveTask(
  tx: WriteDb,
  { suite, task: id, after, packet: written, ...sources }: Params<'tasks.save'>,
): { version: number } {
  const current = findTask(tx, suite, id)
  if (current && after === null) throw taken(suite, id)
  if ((current?.version ?? null) !== after) {
    throw new HoldfastError(
      'bad-input',
      `${id} was changed elsewhere while you edited it. Copy what you need, discard this draft, and edit the new version.`,
    )
  }
  const isImported = current !== undefined && !current.packet.checks
  const parsed = validate(isImported ? editedImport : editedTask, written)
  if (!parsed.ok) refuseMistakes(parsed.flaws.map(toMistake))
  if (!parsed.ok) throw new Error('A task that did not parse must have left a mistake')

  const added = filesToAdd(tx, current, parsed.value.coding !== undefined, sources)
  const twice = added.find(({ file }, index) =>
    added.slice(0, index).some((other) => other.file.path === file.path),
  )
  if (twice)
    throw new HoldfastError('bad-input', `Two of the added files are named ${twice.file.path}. Rename one.`)
  const kept = (current?.packet.files ?? []).filter(
    ({ path }) => parsed.value.files.includes(path) && added.every(({ file }) => file.path !== path),
  )
  const files = [...kept, ...added.map(({ file }) => file)]
  if (parsed.value.coding && added.length > 0) files.sort((a, b) => (a.path < b.path ? -1 : 1))
  const edited = { ...parsed.value, files: files.length > 0 ? files : undefined } as TaskPacket
  const { packet, flaws } =
    isImported && !edited.checks && !edited.coding ? { packet: edited, flaws: [] } : completeTask(edited)
  refuseMistakes(
    [...flaws, ...checkFlaws(packet.checks ?? [], requireSuite(tx, suite).rubric ?? {})].map(toMistake),
  )
  return revise(tx, suite, { id, packet, blobs: added.map(({ blob }) => blob) })
}

/** Of a coding task, a model is given only `repo/`. A file from disk goes back where one of its name was, or else among the hidden tests. */
function filesToAdd(
  db: ReadDb,
  current: CurrentTask | undefined,
  isCodingTask: boolean,
  { addFiles, addFolder, editFiles }: Pick<Params<'tasks.save'>, 'addFiles' | 'addFolder' | 'editFiles'>,
): ReadFile[] {
  if (!isCodingTask)
    return addFiles.map(resolvePath).map((location) => readTaskFile(location, basename(location), true))
  const known = (current ? versionsOf(db, current.taskRef) : []).flatMap(({ packet }) => packet.files ?? [])
  const withMode = ({ file, blob }: ReadFile): ReadFile => ({
    blob,
    file: {
      ...file,
      input: file.path.startsWith('repo/'),
      executable: file.executable ?? known.find(({ path }) => path === file.path)?.executable,
    },
  })
  const placeOf = (name: string): string => {
    const places = known.map(({ path }) => path).filter((path) => basename(path) === name)
    return (
      places.find((path) => !path.startsWith('repo/')) ??
      places[0] ??
      (/^solution\.(patch|diff)$/.test(name) ? name : `hidden/${name}`)
    )
  }
  const typed = Object.entries(editFiles).map(([path, text]): ReadFile => {
    if (
      !isPlainPath(path) ||
      !/^((repo|hidden|solution|wrong|reference)\/|solution\.(patch|diff)$)/.test(path)
    )
      throw new HoldfastError(
        'bad-input',
        `${path} must be solution.patch, or lie in repo/, hidden/, solution/, wrong/ or reference/.`,
      )
    const blob = prepareBlob(text)
    return { blob, file: { path, sha256: blob.hash, bytes: Buffer.byteLength(text), input: false } }
  })
  return [
    ...addFiles
      .map(resolvePath)
      .map((location) => readTaskFile(location, placeOf(basename(location)), false)),
    ...(addFolder ? filesOfFolder(resolvePath(addFolder)) : []).filter(
      ({ file }) => !Object.hasOwn(editFiles, file.path),
    ),
    ...typed,
  ].map(withMode)
}

/** A folder without a `repo/` is itself the snapshot. */
function filesOfFolder(folder: string): ReadFile[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new HoldfastError('bad-input', `${folder} is not a folder.`)
  const { files, flaws } = readFiles([], { suiteFolder: folder, base: folder, ownsBase: true }, true)
  refuseMistakes(flaws.map(toMistake))
  const isLaidOut = files.some(({ file }) => file.path.startsWith('repo/'))
  return files.map(({ file, blob }) => ({
    blob,
    file: { ...file, path: isLaidOut ? file.path : `repo/${file.path}` },
  }))
}

/** Its versions stay on its chain, out of sight. */
export function deleteTask(tx: WriteDb, { suite, task: id }: Params<'tasks.delete'>): null {
  const { taskRef, packet } = requireTask(tx, suite, id)
  const has = (rows: string): boolean => tx.get(`SELECT 1 FROM ${rows}`, taskRef) !== undefined
  const reason =
    (has('sealed_tasks WHERE task_ref = ?') && 'it is sealed') ||
    (has("traces WHERE task_ref = ? AND suite != ''") && 'it has traces') ||
    (has("runs, json_each(plan, '$.tasks') WHERE value ->> 'taskRef' = ?") && 'a run includes it') ||
    (has("exposures WHERE task_ref = ? AND kind = 'export'") && 'it has left the vault') ||
    (packet.reference && 'it is a reference task')
  if (reason)
    throw new HoldfastError(
      'bad-input',
      `${id} can't be renamed or deleted, because ${reason}. Retire it instead.`,
    )
  tx.run('UPDATE task_versions SET withdrawn = 1 WHERE task_ref = ?', taskRef)
  tx.run('DELETE FROM task_drafts WHERE suite = ? AND task = ?', suite, id)
  return null
}

/** Who has seen it goes with it. */
export function renameTask(tx: WriteDb, { suite, task, as: id }: Params<'tasks.rename'>): null {
  if (findTask(tx, suite, id)) throw taken(suite, id)
  const { packet, taskRef } = requireTask(tx, suite, task)
  deleteTask(tx, { suite, task })
  revise(tx, suite, { id, packet, blobs: [] })
  const seen = tx.all<Pick<Exposure, 'kind' | 'recipient' | 'reason'>>(
    'SELECT DISTINCT kind, recipient, reason FROM exposures WHERE task_ref = ?',
    taskRef,
  )
  for (const exposure of seen) recordExposure(tx, requireTask(tx, suite, id), exposure)
  return null
}

/** The copy can be edited even where the original is a reference task, and gets a canary of its own. */
export function copyTask(tx: WriteDb, { suite, task, as: id }: Params<'tasks.copy'>): { version: number } {
  if (findTask(tx, suite, id)) throw taken(suite, id)
  const { reference: _, canary: __, ...packet } = requireTask(tx, suite, task).packet
  return revise(tx, suite, { id, packet, blobs: [] })
}

export function setSplit(
  tx: WriteDb,
  { suite, task: id, split }: Params<'tasks.setSplit'>,
): { version: number; warnings: string[] } {
  const { packet } = requireTask(tx, suite, id)
  const { version } = revise(tx, suite, { id, packet: { ...packet, split }, blobs: [] })
  const isUnsealed = packet.split === 'holdout' && split === 'public'
  return { version, warnings: unsealingWarnings(tx, suite, isUnsealed ? [id] : []) }
}

function revise(tx: WriteDb, suite: string, task: WrittenTask): { version: number } {
  reviseSuite(tx, requireSuite(tx, suite), [task])
  return { version: requireTask(tx, suite, task.id).version }
}

function taken(suite: string, id: string): HoldfastError {
  return new HoldfastError('bad-input', `The suite ${suite} already has a task "${id}". Choose another id.`)
}
