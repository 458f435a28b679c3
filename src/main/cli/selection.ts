import { type Command, InvalidArgumentError, Option } from 'commander'
import type { Selection } from '#shared/api/comparisons.ts'
import { selection } from '#shared/api/comparisons.ts'
import { SPLITS } from '#shared/model/task.ts'

export interface SelectionOptions extends Pick<Selection, 'split' | 'since' | 'shared'> {
  model?: string[]
  run?: number[]
}

export function addSelectionOptions(command: Command): Command {
  return command
    .option('--model <name...>', 'compare only these models')
    .addOption(new Option('--split <split>', 'only the tasks of this split').choices(SPLITS))
    .option('--run <number...>', 'only the traces of these runs, and of their reruns', runNumbers)
    .option('--since <date>', 'only the attempts made on or after this date, such as 2026-03-01', date)
    .option('--shared', 'only the tasks that every model was set')
}

function date(text: string): string {
  if (!selection.shape.since.safeParse(text).success)
    throw new InvalidArgumentError('Write a date such as 2026-03-01.')
  return text
}

function runNumbers(text: string, earlier: number[] = []): number[] {
  if (!/^\d+(,\d+)*$/.test(text)) throw new InvalidArgumentError('A run is a number from "holdfast runs".')
  return [...earlier, ...text.split(',').map(Number)]
}

/** `undefined` where nothing is narrowed. */
export function selectionOf({
  model: models,
  split,
  run: runs,
  since,
  shared,
}: SelectionOptions): Selection | undefined {
  const only = { models, split, runs, since, shared }
  return Object.values(only).some((value) => value !== undefined) ? only : undefined
}
