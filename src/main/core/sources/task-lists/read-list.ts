import { textOf, yamlSource } from '#core/benchmark/suites/folder/source-text.ts'
import { readLimited } from '#core/benchmark/tasks/task-files.ts'
import { openDocument } from '#core/lib/documents/document.ts'
import { asList, type DocumentRecord } from '#core/lib/documents/json-document.ts'
import { asText, recordOf } from '#core/lib/documents/loose.ts'
import { bytesOf } from '#core/lib/documents/source.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { openTable } from '#core/lib/tables/open-table.ts'
import { isRecord } from '#shared/model/json.ts'
import { type SweBenchRow, sweBenchRowIn } from '../from-git/swe-bench-rows.ts'
import type { ListContext, ListedTask } from './listed-task.ts'
import { isTestHeader, promptfooTasks, referredFile, templatesOf } from './promptfoo-tasks.ts'
import { isTaskHeader, tableTask } from './table-tasks.ts'

type Fields = Record<string, unknown>

const isHeader = (names: string[]): boolean =>
  isTaskHeader(names) || isTestHeader(names) || names.includes('base_commit')

export async function readList(
  context: ListContext,
): Promise<{ format: 'table' | 'promptfoo'; tasks: ListedTask[]; instances?: SweBenchRow[] }> {
  const { config, items } = await openList(context.file, context, isHeader)
  const templates = templatesOf(config ?? {}, context)
  const tasks: ListedTask[] = []
  const instances: SweBenchRow[] = []
  let isPromptfoo = config !== null
  for (const { where, read } of items) {
    try {
      const record = read()
      const instance = sweBenchRowIn(record)
      if (instance && instances.push(instance)) continue
      isPromptfoo ||= isTestHeader(Object.keys(recordOf(record)))
      tasks.push(
        ...(isPromptfoo
          ? promptfooTasks(record, where, recordOf(config?.defaultTest), templates, context)
          : [tableTask(record, where, context)]),
      )
    } catch (error) {
      if (!(error instanceof BadInput)) throw error
      context.mistake(where, error)
    }
  }
  return { format: isPromptfoo ? 'promptfoo' : 'table', tasks, instances }
}

/** `config` is promptfoo's configuration, where the file is one. */
async function openList(
  file: string,
  context: ListContext,
  fits: (names: string[]) => boolean,
): Promise<{ config: Fields | null; items: DocumentRecord[] }> {
  const bytes = readLimited(file)
  if (/\.ya?ml$/i.test(file)) {
    const { value, lineOf } = yamlSource(file, textOf(bytes))
    if (Array.isArray(value))
      return {
        config: null,
        items: value.map((each, index) => ({ where: `line ${lineOf([index])}`, read: () => each })),
      }
    return configured(recordOf(value), file, context, (index) => `line ${lineOf(['tests', index])}`)
  }
  const document = await openDocument(file, bytesOf(bytes))
  if (document.kind === 'object' && document.has('tests'))
    return configured(
      recordOf((await asList(document)).sample[0]),
      file,
      context,
      (index) => `test ${index + 1}`,
    )
  const table = await openTable(document, { ...context.options, isHeader: fits, warn: context.warn })
  if (table) return { config: null, items: await Array.fromAsync(table.items()) }
  throw new BadInput(
    {
      message: 'A task list needs a column "prompt", and one with a check or an expected answer.',
      remedy: { code: 'name-task-list-columns' },
    },
    'line 1',
  )
}

async function configured(
  config: Fields,
  file: string,
  context: ListContext,
  placeOf: (index: number) => string,
): Promise<{ config: Fields; items: DocumentRecord[] }> {
  if (file !== context.file || !config.tests)
    throw new BadInput("It is neither a list of tasks nor promptfoo's configuration with its tests.")
  if (config.scenarios || (config.defaultTest && !isRecord(config.defaultTest)))
    throw new BadInput('It has scenarios, or its defaultTest is in another file. Write those into its tests.')
  const items: DocumentRecord[] = []
  for (const [index, test] of [config.tests].flat().entries()) {
    if (isRecord(test)) items.push({ where: placeOf(index), read: () => test })
    else {
      const listed = await openList(
        referredFile(asText(test), file),
        context,
        (names) => names.some(Boolean) && (names.length > 1 || !/[;\t|]/.test(names.join())),
      )
      items.push(...listed.items.map(({ where, read }) => ({ where: `${asText(test)}, ${where}`, read })))
    }
  }
  return { config, items }
}
