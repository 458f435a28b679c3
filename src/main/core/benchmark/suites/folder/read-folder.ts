import { existsSync, readdirSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import type { Reporter } from '#shared/api/events.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Mistake } from '#shared/api/tasks.ts'
import { isRecord } from '#shared/model/json.ts'
import type { Check, Rubric } from '#shared/model/task.ts'
import type { SuiteDefinition } from '../../tasks/suites.ts'
import { readLimited } from '../../tasks/task-files.ts'
import { completeTask } from '../complete-task.ts'
import { checkFlaws, type Flaw, refuseMistakes, toMistake, validate } from '../mistakes.ts'
import type { WrittenTask } from '../revise.ts'
import { suiteSchema, taskSchema } from '../schema.ts'
import { type FileScope, readFiles } from './read-files.ts'
import { jsonSource, textOf, type WrittenDocument, yamlSource } from './source-text.ts'

/** Reads a whole suite folder, or throws with every mistake in it. */
export function readSuiteFolder(
  folder: string,
  reporter: Reporter,
  isKnown: (suite: string) => boolean = () => false,
): { suite: SuiteDefinition; tasks: WrittenTask[] } {
  const mistakes: Mistake[] = []
  const note = ({ file, lineOf }: WrittenDocument, flaws: Flaw[]): void => {
    for (const flaw of flaws) mistakes.push({ file, line: lineOf(flaw.path), ...toMistake(flaw) })
  }
  const suiteFile = yamlIn(folder, 'suite')
  if (!suiteFile)
    throw new HoldfastError('bad-input', `${folder} is not a suite folder: it has no suite.yaml.`)
  const [source] = readYaml(suiteFile, mistakes)
  const parsed = source && validate(suiteSchema, source.value)
  if (source && parsed?.ok === false) note(source, parsed.flaws)

  const sources = [...folderTasks(folder, mistakes), ...listedTasks(folder, mistakes)]
  const tasks = new Map<string, WrittenTask>()
  for (const [index, { source, scope }] of sources.entries()) {
    reporter.progress({ label: 'Reading tasks', done: index, total: sources.length })
    const { task, flaws } = readTask(source, scope, parsed?.ok ? parsed.value.rubric : {})
    note(
      source,
      task && tasks.has(task.id)
        ? [{ path: ['id'], message: `"${task.id}" is the id of another task` }]
        : flaws,
    )
    if (task) tasks.set(task.id, task)
  }
  // A folder with only a rubric gives it to a suite that the vault has.
  if (
    sources.length + mistakes.length === 0 &&
    !(parsed?.ok && parsed.value.rubric && isKnown(parsed.value.id))
  ) {
    mistakes.push({
      file: folder,
      field: '',
      message: 'It has no tasks. Add tasks/ID/task.yaml or tasks.jsonl',
    })
  }
  refuseMistakes(mistakes)
  if (!parsed?.ok) throw new Error('A suite that did not parse must have left a mistake')
  const { $schema: _, id, title = id, ...rest } = parsed.value
  return { suite: { id, title, ...rest }, tasks: [...tasks.values()] }
}

export function readTask(
  source: WrittenDocument,
  scope: FileScope,
  rubric: Rubric,
): { task?: WrittenTask; flaws: Flaw[] } {
  const folderName = scope.ownsBase ? basename(scope.base).normalize('NFC') : undefined
  const parsed = validate(
    taskSchema,
    isRecord(source.value) ? { id: folderName, ...source.value } : source.value,
  )
  if (!parsed.ok) return { flaws: parsed.flaws }
  const { $schema: _, id, files: listed, ...fields } = parsed.value
  if (id === undefined) return { flaws: [{ path: ['id'], message: 'is required' }] }
  if (folderName && id !== folderName)
    return { flaws: [{ path: ['id'], message: `must be the name of its folder, ${folderName}` }] }
  if (fields.coding && !scope.ownsBase)
    return {
      flaws: [
        { path: ['coding'], message: 'needs a folder for its files: write the task as tasks/ID/task.yaml' },
      ],
    }
  const { files, flaws } = readFiles(listed, scope, fields.coding !== undefined)
  const { packet, flaws: own } = completeTask({
    ...fields,
    checks: fields.checks as Check[] | undefined,
    files: files.length > 0 ? files.map(({ file }) => file) : undefined,
  })
  return {
    task: { id, packet, blobs: files.map(({ blob }) => blob) },
    flaws: [...own, ...checkFlaws(packet.checks ?? [], rubric), ...flaws],
  }
}

interface TaskSource {
  source: WrittenDocument
  scope: FileScope
}

function folderTasks(suiteFolder: string, mistakes: Mistake[]): TaskSource[] {
  const parent = join(suiteFolder, 'tasks')
  const names = existsSync(parent) ? readdirSync(parent).filter((name) => !name.startsWith('.')) : []
  return names.sort().flatMap((name) => {
    const base = join(parent, name)
    if (!statSync(base).isDirectory() && !/\.ya?ml$/i.test(name)) return []
    const file = yamlIn(base, 'task')
    if (!file)
      mistakes.push({ file: base, field: '', message: 'A task must be a folder that holds task.yaml' })
    return file
      ? readYaml(file, mistakes).map((source) => ({ source, scope: { suiteFolder, base, ownsBase: true } }))
      : []
  })
}

function listedTasks(suiteFolder: string, mistakes: Mistake[]): TaskSource[] {
  const file = join(suiteFolder, 'tasks.jsonl')
  const lines = existsSync(file) ? textOf(readLimited(file)).split('\n') : []
  const scope = { suiteFolder, base: suiteFolder, ownsBase: false }
  if (lines[0]?.trimStart().startsWith('[')) {
    mistakes.push({
      file,
      line: 1,
      field: '',
      message: 'It is a JSON array. Write one task on each line, with no brackets or commas between them',
    })
    return []
  }
  return lines.flatMap((text, index) => {
    try {
      return text.trim() ? [{ source: jsonSource(file, text, index + 1), scope }] : []
    } catch (error) {
      return unreadable(error, file, index + 1, mistakes)
    }
  })
}

function readYaml(file: string, mistakes: Mistake[]): WrittenDocument[] {
  try {
    return [yamlSource(file, textOf(readLimited(file)))]
  } catch (error) {
    return unreadable(error, file, Number((error as BadInput).where), mistakes)
  }
}

function unreadable(error: unknown, file: string, line: number, mistakes: Mistake[]): [] {
  if (!(error instanceof BadInput)) throw error
  mistakes.push({ file, line, field: '', message: error.message })
  return []
}

function yamlIn(folder: string, name: string): string | undefined {
  return [`${name}.yaml`, `${name}.yml`].map((file) => join(folder, file)).find((file) => existsSync(file))
}
