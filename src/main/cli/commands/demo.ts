import { join } from 'node:path'
import type { Command } from 'commander'
import { type Cli, EXIT, example } from '../cli.ts'

export function addDemoCommand(program: Command, cli: Cli): void {
  program
    .command('demo')
    .description(
      'build a vault of example suites and scripted baselines, with no passphrase, and sign its brief',
    )
    .requiredOption('--out <dir>', 'gets the folders vault and brief')
    .option('--pdf', 'add brief.pdf, which needs Chrome, Chromium or Edge')
    .addHelpText('after', example('demo --out demo'))
    .action(async ({ out, pdf }: { out: string; pdf?: boolean }) => {
      const { vault, suite, fingerprint } = await cli.call('vault.openDemo', { vault: join(out, 'vault') })
      const brief = (await cli.callLong('briefs.issue', { suite, out: join(out, 'brief'), pdf })).out
      const { ok: verified } = await cli.call('briefs.verify', { path: brief, signer: fingerprint })
      if (!verified) process.exitCode = EXIT.refused
      cli.report({ vault, suite, brief, fingerprint, verified }, () =>
        [
          `The demo vault is in ${vault}. Its traces come from scripted baselines, not models, and its holdouts are examples, not secrets.`,
          `Its brief is in ${brief}, and ${verified ? 'verifies' : 'does not verify'}.`,
          `To look inside: holdfast open --vault "${vault}"`,
        ].join('\n'),
      )
    })
}
