import { join } from 'node:path'
import type { Command } from 'commander'
import { HoldfastError } from '#shared/api/result.ts'
import { inWords } from '#shared/text/display.ts'
import { type Cli, EXIT, example } from '../cli.ts'

export function addDemoCommand(program: Command, cli: Cli): void {
  program
    .command('demo')
    .description(
      'build a vault of example suites and scripted baselines, with no passphrase, and sign its brief',
    )
    .option('--out <dir>', 'gets the folders vault and brief')
    .option('--add', "add the demo's suites to your own vault instead")
    .option('--pdf', 'add brief.pdf, which needs Chrome, Chromium or Edge')
    .addHelpText('after', example('demo --out demo', 'demo --add'))
    .action(async ({ out, add, pdf }: { out?: string; add?: boolean; pdf?: boolean }) => {
      if (Boolean(add) === (out !== undefined))
        throw new HoldfastError('bad-input', 'Give either --out DIR, for a vault of its own, or --add.')
      if (out === undefined) {
        await cli.unlock()
        const result = await cli.callLong('vault.addDemo', {})
        return cli.report(result, () =>
          result.added.length > 0
            ? `Added ${inWords(result.added)}. Their traces are scripted.`
            : 'The vault has them already.',
        )
      }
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
