import { realpathSync } from 'node:fs'
import { dirname, join, resolve, sep } from 'node:path'
import { textOf as decoded } from '#core/benchmark/suites/folder/source-text.ts'
import { readLimited } from '#core/benchmark/tasks/task-files.ts'
import { asText, dig, listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { fractionOf } from '#core/lib/documents/quoted.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { isRecord } from '#shared/model/json.ts'
import { idFromText, percent } from '../importers/importer.ts'
import type { ListContext, ListedTask } from './listed-task.ts'
import { assertionInCell, carry } from './promptfoo-assertions.ts'

type Fields = Record<string, unknown>

export function isTestHeader(names: string[]): boolean {
  return names.some((name) => /^(__expected.*|vars|assert)$/i.test(name.trim()))
}

/** A file that a configuration names. It must be in the configuration's own folder, or below it. */
export function referredFile(reference: string, from: string): string {
  const folder = realpathSync(dirname(from))
  const path = resolve(dirname(from), reference.replace(/^file:\/\//, ''))
  try {
    if (realpathSync(path).startsWith(join(folder, sep))) return path
  } catch {
    throw new BadInput(`It refers to ${reference}, which is not one file that exists.`)
  }
  throw new BadInput(`It refers to ${reference}, which is outside its folder.`)
}

function textIn(value: string, from: string): string {
  if (!value.startsWith('file://')) return value
  if (!/\.(txt|md|j2)$/i.test(value))
    throw new BadInput(
      `It refers to ${value}, which is not a file of text. Holdfast runs no code of a dataset's.`,
    )
  return decoded(readLimited(referredFile(value, from))).trimEnd()
}

export function templatesOf(config: Fields, { file, options }: ListContext): string[] {
  if (options.prompt !== undefined) return [options.prompt]
  return [config.prompts ?? []].flat().flatMap((prompt) => {
    const written = asText(isRecord(prompt) ? (prompt.raw ?? prompt.id) : prompt)
    return written.startsWith('file://') ? textIn(written, file).split(/\n---\n/) : [written]
  })
}

/** One task for each prompt, since a task has one. */
export function promptfooTasks(
  record: unknown,
  where: string,
  shared: Fields,
  templates: string[],
  context: ListContext,
): ListedTask[] {
  if (!isRecord(record)) throw new BadInput('A test must be a set of named fields.')
  const test = 'vars' in record || 'assert' in record ? record : testInRow(record)
  const vars = { ...recordOf(shared.vars), ...recordOf(test.vars) }
  if (Object.values(vars).some(Array.isArray))
    throw new BadInput(
      'One of its vars is a list, which promptfoo runs once for each item. Write those as separate tests.',
    )
  const render = (template: string): string | null => {
    const variable = /\{\{\s*([\w.]+)\s*\}\}/g
    if (/\{[{%]/.test(template.replace(variable, ''))) return null
    return template.replace(variable, (_, name: string) => {
      const value = dig(vars, ...name.split('.'))
      if (value === undefined) throw new BadInput(`It has no value for {{${name}}}.`)
      return textIn(asText(value), context.file)
    })
  }
  if (test.prompts && templates.length > 1)
    throw new BadInput({
      message: 'It is for only some of the prompts.',
      remedy: { code: 'give-prompt-template' },
    })
  const options = { ...recordOf(shared.options), ...statedIn(recordOf(test.options)) }
  const obstacle =
    (options.transform ?? options.postprocess)
      ? 'Its test transforms the output with code first.'
      : (test.assertScoringFunction ?? shared.assertScoringFunction)
        ? 'Its test adds up its assertions with code.'
        : undefined
  if (options.transformVars) throw new BadInput('Its vars are made by code, and Holdfast runs none.')
  const carried = [
    ...(options.disableDefaultAsserts ? [] : listOf(shared.assert)),
    ...listOf(test.assert),
  ].map((assertion) => carry(recordOf(assertion), render, obstacle))
  const names = Object.keys(vars)
  if (templates.length === 0 && names.length !== 1)
    throw new BadInput({ message: 'It has no prompt.', remedy: { code: 'give-prompt-template' } })
  const threshold = fractionOf(
    asText(test.threshold ?? shared.threshold)
      .replace(',', '.')
      .replace(/^\./, '0.'),
  )
  const checks = carried.flatMap((each) => each.checks)
  if (checks.length === 0)
    context.warn('Some tests assert nothing. Each has a criterion for a reviewer instead.')
  return (templates.length > 0 ? templates : [`{{${names[0]}}}`]).map((template, index) => {
    const prompt = render(template)
    if (prompt === null)
      throw new BadInput({
        message: 'Its prompt uses more of the template language than {{name}}.',
        remedy: { code: 'give-prompt-template' },
      })
    if (/^\s*\[\s*\{\s*"role"/.test(prompt))
      throw new BadInput({
        message: "Its prompt is a conversation, and a task's prompt is one message of text.",
        remedy: { code: 'give-prompt-template' },
      })
    const id = idFromText('', [vars, test.description, test.assert]).replace('/', 'test-')
    return {
      where,
      fields: {
        id: templates.length > 1 ? `${id}-prompt-${index + 1}` : id,
        title: textOf(test.description),
        split: context.options.split ?? null,
        prompt: asText(options.prefix) + prompt + asText(options.suffix),
        passMark: threshold ? percent(threshold) : null,
        checks: checks.length > 0 ? checks : [{ type: 'reviewer', criterion: 'The answer is acceptable.' }],
      },
      notCarried: carried.flatMap((each) =>
        'reason' in each ? [{ assertion: each.assertion, reason: each.reason }] : [],
      ),
    }
  })
}

function statedIn(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => (value ?? null) !== null))
}

function testInRow(row: Fields): Fields {
  const cells = Object.entries(row).map(
    ([header, cell]) => [header.trim(), asText(cell).replace(/\r\n?/g, '\n')] as const,
  )
  return {
    vars: Object.fromEntries(cells.filter(([header]) => !header.startsWith('__'))),
    assert: cells
      .filter(([header, cell]) => /^__expected/i.test(header) && cell.trim())
      .map(([, cell]) => assertionInCell(cell)),
    description: row.__description,
    threshold: row.__threshold,
    options: { prefix: row.__prefix, suffix: row.__suffix },
  }
}
