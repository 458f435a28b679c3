import { readFileSync, statSync } from 'node:fs'
import { basename } from 'node:path'
import { type Command, InvalidArgumentError, Option } from 'commander'
import { toFailure } from '#core/lib/errors/failure.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { type Anchor, MAX_IMAGE_BYTES, type NoteImage } from '#shared/model/note.ts'
import { describeAnchor } from '#shared/text/review.ts'
import { type Cli, example } from '../cli.ts'
import { repeated } from '../review-options.ts'

interface AddOptions {
  step?: number
  quote?: string
  line?: Anchor
  attach?: string[]
  forBuyer?: boolean
}

const TRACE = "the trace's id, or the id of a queue's item"

export function addNoteCommands(program: Command, cli: Cli): void {
  const group = program
    .command('note')
    .description('anchor notes in a trace; `show` lists them')
    .addHelpText('after', example('note add t-3f9a1c0b7d2e4f6a8b1c "Swallows the error."'))
  group
    .command('add')
    .description('add a note on a trace, a step, a span of text or a line of the patch')
    .argument('<trace>', TRACE)
    .argument('<text>', 'the note')
    .option('--step <number>', 'the step, as `show` numbers it', stepIndex)
    .option('--quote <text>', "a span of that step's text, or without --step of the answer")
    .addOption(
      new Option('--line <path:number>', 'a line of the patch; path:-number is a line before the change')
        .argParser(lineAnchor)
        .conflicts(['step', 'quote']),
    )
    .option('--attach <file>', 'a PNG, JPEG, GIF or WebP image; may be repeated', repeated)
    .option('--for-buyer', 'print its text in briefs; otherwise it stays internal')
    .addHelpText(
      'after',
      example('note add t-3f9a1c0b7d2e4f6a8b1c "Swallows the error." --line src/api.py:42'),
    )
    .action(async (traceId: string, text: string, options: AddOptions) => {
      await cli.unlock()
      const images = []
      for (const file of options.attach ?? []) images.push(await attach(cli, resolvePath(file)))
      const note = await cli.call('notes.save', {
        traceId,
        text,
        images,
        anchor: anchorOf(options),
        typed: true,
        forBuyer: options.forBuyer,
      })
      cli.report(
        note,
        () =>
          `Saved note ${note.id} on ${describeAnchor(note.anchor)}, ${note.forBuyer ? 'for the buyer' : 'internal'}.`,
      )
    })

  group
    .command('remove')
    .description('take back a note of your own')
    .argument('<trace>', TRACE)
    .argument('<note>', "the note's id")
    .addHelpText('after', example('note remove t-3f9a1c0b7d2e4f6a8b1c n-4e1b7c9d02af'))
    .action(async (traceId: string, id: string) => {
      await cli.unlock()
      await cli.call('notes.remove', { traceId, id })
      cli.report({ traceId, id }, () => 'Removed.')
    })
}

function stepIndex(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Steps are numbered from 1.')
  return Number(text) - 1
}

function lineAnchor(text: string): Anchor {
  const [, path, old, line] = /^(.+):(-?)([1-9]\d{0,8})$/.exec(text) ?? []
  if (!path) throw new InvalidArgumentError('Write it as path:number, such as src/api.py:42.')
  return { kind: 'line', path, side: old ? 'old' : 'new', line: Number(line) }
}

function anchorOf({ step, quote, line }: AddOptions): Anchor {
  if (quote) return { kind: 'span', step: step ?? null, part: 'text', start: 0, end: quote.length, quote }
  return line ?? (step === undefined ? { kind: 'trace' } : { kind: 'step', step })
}

function attach(cli: Cli, path: string): Promise<NoteImage> {
  return cli.call('notes.attach', { name: basename(path), base64: readImageFile(path).toString('base64') })
}

function readImageFile(path: string): Buffer {
  try {
    const file = statSync(path)
    if (file.isFile() && file.size <= MAX_IMAGE_BYTES) return readFileSync(path)
  } catch (error) {
    throw new HoldfastError('bad-input', toFailure(error).message)
  }
  throw new HoldfastError('bad-input', `${path} is not an image file of at most 10 MB.`)
}
