import { readFileSync } from 'node:fs'
import type { Command } from 'commander'
import { decodeText } from '#core/lib/documents/decode.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { type Cli, example } from '../cli.ts'

interface Options extends Partial<Record<(typeof LABELS)[number][0], string>> {
  suite: string
  prompt?: string
  promptFile?: string
  draftPrompt?: string
  rename?: string
}

const LABELS = [
  ['title', '--title <text>'],
  ['publicTitle', '--public-title <text>'],
  ['domain', '--domain <label>'],
  ['category', '--category <label>'],
  ['difficulty', '--difficulty <label>'],
] as const

export function addEditCommands(tasks: Command, cli: Cli): void {
  const edit = tasks
    .command('edit <task>')
    .description("change a task's prompt, labels or id")
    .requiredOption('--suite <id>', 'the suite')
    .option('--prompt <text>', 'what the model is told')
    .option('--prompt-file <file>', 'the same, from a file')
    .option(
      '--draft-prompt <provider/model>',
      "have a model write it from the task's solution; for a holdout this is an exposure",
    )
    .option('--rename <id>', 'only while it is unsealed and has never run')
    .addHelpText(
      'after',
      example('task edit fix-4f1c9a77 --suite fixes --prompt-file prompt.md --difficulty hard'),
    )
  for (const [, flag] of LABELS) edit.option(flag, 'an empty one takes it away')

  edit.action(
    async (task: string, { suite, prompt, promptFile, draftPrompt, rename, ...labels }: Options) => {
      const prompts = [prompt, promptFile, draftPrompt].filter((each) => each !== undefined).length
      if (prompts > 1 || prompts + Object.keys(labels).length + Number(rename !== undefined) === 0)
        throw new HoldfastError(
          'bad-input',
          'Give something to change, with at most one of --prompt, --prompt-file and --draft-prompt.',
        )
      await cli.unlock()
      await cli.call('holdouts.reveal', { suite, task })
      const drafted = draftPrompt
        ? (await cli.callLong('tasks.draftPrompt', { suite, task, model: draftPrompt })).prompt
        : undefined
      const text = drafted ?? (promptFile === undefined ? prompt : decodeText(readFileSync(promptFile)))
      if (rename !== undefined) await cli.call('tasks.rename', { suite, task, as: rename })
      const id = rename ?? task
      await cli.call('holdouts.reveal', { suite, task: id })
      const { packet, version: after } = await cli.call('tasks.get', { suite, task: id })
      const fields = {
        ...packet,
        ...labels,
        prompt: text ?? packet.prompt,
        files: packet.files?.map(({ path }) => path),
      }
      const edited = JSON.parse(
        JSON.stringify(fields, (name, value) => (value === '' && name in labels ? undefined : value)),
      )
      const { version } = await cli.callLong('tasks.save', { suite, task: id, after, packet: edited })
      cli.report({ task: id, version }, () =>
        [drafted, `Saved version ${version} of ${id}.`].filter(Boolean).join('\n\n'),
      )
    },
  )

  tasks
    .command('delete <task>')
    .description('delete a task that is unsealed and has never run')
    .requiredOption('--suite <id>', 'the suite')
    .addHelpText('after', example('task delete fix-4f1c9a77 --suite fixes'))
    .action(async (task: string, { suite }: { suite: string }) => {
      await cli.unlock()
      await cli.call('tasks.delete', { suite, task })
      cli.report({ task }, () => `Deleted ${task}.`)
    })
}
