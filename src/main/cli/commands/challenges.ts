import type { Command } from 'commander'
import { answerSummary } from '#shared/text/verification-summary.ts'
import { type Cli, example, number } from '../cli.ts'

interface AnswerOptions {
  suite: string
  to: string
  recipient: string
  model?: string
  withImportedNotes?: boolean
  withEarlierFixes?: boolean
  out?: string
}

export function addChallengeCommands(program: Command, cli: Cli): void {
  const challenge = program
    .command('challenge')
    .description("a buyer's dispute of one task in a brief")
    .addHelpText('after', example('challenge key --out buyer.key'))

  challenge
    .command('key')
    .description('for the buyer: make the key that an answer is encrypted to; needs no vault')
    .requiredOption('--out <file>', 'a new file for the secret key')
    .addHelpText('after', example('challenge key --out buyer.key'))
    .action(async (options: { out: string }) => {
      const key = await cli.call('challenges.makeKey', options)
      cli.report(
        key,
        () =>
          `Wrote ${key.out}. Keep it to yourself.\nSend this public key with the handle that you dispute: ${key.recipient}`,
      )
    })

  challenge
    .command('answer')
    .description("disclose a brief's task and its traces, encrypted to one buyer")
    .argument('<number>', 'the brief, from briefs list', number)
    .argument('<name>', "the disputed handle, or one trace's digest")
    .requiredOption('--suite <id>', 'the suite')
    .requiredOption('--to <name>', 'the buyer, for the record of exposures')
    .requiredOption('--recipient <age1…>', "the buyer's public key")
    .option('--model <name>', "only this model's traces")
    .option('--with-imported-notes', 'agree to send the notes and metadata that came with an imported trace')
    .option('--with-earlier-fixes', "agree to expose the holdouts whose fixes the task's snapshot holds")
    .option('--out <path>', 'a new file, or a folder (default: here)')
    .addHelpText(
      'after',
      example('challenge answer 1 H-0954197C --suite support-bot --to "Support desk" --recipient age1…'),
    )
    .action(async (which: number, name: string, options: AnswerOptions) => {
      await cli.unlock()
      const answered = await cli.callLong('challenges.answer', { number: which, name, ...options })
      cli.report(answered, () => answerSummary(answered))
    })
}
