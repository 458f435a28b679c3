import type { Command } from 'commander'
import { verificationSummary } from '#shared/verification-summary.ts'
import { type Cli, EXIT, example } from '../cli.ts'

export function addBriefCommands(program: Command, cli: Cli): void {
  program
    .command('brief')
    .description('write and sign a brief for a buyer')
    .requiredOption('--suite <id>', 'the suite')
    .requiredOption('--out <dir>', 'a folder for the brief alone')
    .addHelpText('after', example('brief --suite support-bot --out brief-march'))
    .action(async (options: { suite: string; out: string }) => {
      await cli.unlock()
      const brief = await cli.callLong('briefs.issue', options)
      cli.report(brief, () =>
        [
          `Wrote ${brief.files.join(', ')} to ${brief.out}`,
          `Give the buyer your fingerprint by another route than the brief: ${brief.fingerprint}`,
        ].join('\n'),
      )
    })

  program
    .command('verify')
    .description('check a brief, a seal or a disclosed task; needs no vault')
    .argument('<path>', "a brief's folder, or a seal or disclosure file")
    .option('--seal <file>', 'the seal that you got before the run; a brief or disclosure must match it')
    .option('--signer <fingerprint>', 'the fingerprint that the signer gave you')
    .addHelpText('after', example('verify brief-march --signer SHA256:…'))
    .action(async (path: string, options: { signer?: string; seal?: string }) => {
      const verification = await cli.call('briefs.verify', { path, ...options })
      if (!verification.ok) process.exitCode = EXIT.refused
      cli.report(verification, () =>
        [verificationSummary(verification), ...verification.problems.map((problem) => `- ${problem}`)].join(
          '\n',
        ),
      )
    })
}
