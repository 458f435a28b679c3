import { basename } from 'node:path'
import { z } from 'zod'
import { resolvePath } from '#core/lib/files/paths.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { filled } from '../scoring/check-type.ts'
import { unsealingWarnings } from '../tasks/states.ts'
import { requireSuite } from '../tasks/suites.ts'
import { readTaskFile } from '../tasks/task-files.ts'
import { findTask, requireTask } from '../tasks/tasks.ts'
import { completeTask } from './complete-task.ts'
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
  { suite, task: id, after, packet: written, addFiles }: Params<'tasks.save'>,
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

  const added = addFiles.map(resolvePath).map((location) => readTaskFile(location, basename(location), true))
  const twice = added.find(({ file }, index) =>
    added.slice(0, index).some((other) => other.file.path === file.path),
  )
  if (twice)
    throw new HoldfastError('bad-input', `Two of the added files are named ${twice.file.path}. Rename one.`)
  const kept = (current?.packet.files ?? []).filter(
    ({ path }) => parsed.value.files.includes(path) && added.every(({ file }) => file.path !== path),
  )
  const files = [...kept, ...added.map(({ file }) => file)]
  const edited = { ...parsed.value, files: files.length > 0 ? files : undefined } as TaskPacket
  const { packet, flaws } =
    isImported && !edited.checks && !edited.coding ? { packet: edited, flaws: [] } : completeTask(edited)
  refuseMistakes(
    [...flaws, ...checkFlaws(packet.checks ?? [], requireSuite(tx, suite).rubric ?? {})].map(toMistake),
  )
  return revise(tx, suite, { id, packet, blobs: added.map(({ blob }) => blob) })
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
