import type { Command } from 'commander'
import { HoldfastError } from '#shared/api/result.ts'
import { type CheckReport, damageReport } from '#shared/api/vault.ts'
import { counted } from '#shared/text/display.ts'
import { describeIntact, describeSync } from '#shared/text/upkeep-summaries.ts'
import { type Cli, EXIT, example } from '../cli.ts'
import { readSecret } from '../secrets.ts'
import { warn } from '../terminal.ts'

export const RECOVERY_KEY_OPTION = [
  '--recovery-key-file <file>',
  'read the recovery key from a file (or set HOLDFAST_RECOVERY_KEY)',
] as const

export const NEW_PASSPHRASE_OPTION = [
  '--new-passphrase-file <file>',
  'read the new passphrase from a file (or set HOLDFAST_NEW_PASSPHRASE)',
] as const

export function addVaultCommands(program: Command, cli: Cli): void {
  program
    .command('init')
    .description("create a vault and its owner's signing key")
    .requiredOption('--name <name>', 'the person or lab that signs briefs')
    .addHelpText('after', example('init --vault ~/Holdfast/vault --name "Evaluation lab"'))
    .action(async ({ name }: { name: string }) => {
      const vault = cli.vault()
      const passphrase = await cli.passphrase(true)
      const created = await cli.call('vault.create', { vault, name, passphrase })
      warnOfSync(created.syncedBy)
      cli.report(created, () =>
        [
          `Created the vault ${created.vault}`,
          `Fingerprint:   ${created.fingerprint}`,
          `Recovery key:  ${created.recoveryKey}`,
          '',
          'Keep the recovery key away from this computer. It is shown only now, and is the only way in without the passphrase.',
        ].join('\n'),
      )
    })

  program
    .command('status')
    .description("show the vault's owner, fingerprint and suites")
    .addHelpText('after', example('status'))
    .action(async () => {
      await cli.unlock()
      const status = await cli.call('vault.status', {})
      const suites = await cli.call('suites.list', {})
      warnOfSync(status?.syncedBy)
      cli.report({ ...status, suites }, () =>
        [
          `Vault:        ${status?.vault}`,
          `Owner:        ${status?.owner}`,
          `Fingerprint:  ${status?.fingerprint}`,
          ...suites.map(
            (suite) =>
              `Suite:        ${suite.id} (${counted(suite.tasks, 'task')}, ${counted(suite.traces, 'trace')})`,
          ),
        ].join('\n'),
      )
    })

  program
    .command('passphrase')
    .description("change the vault's passphrase, or replace its recovery key")
    .option(...NEW_PASSPHRASE_OPTION)
    .option('--new-recovery-key', 'keep the passphrase, and print a new recovery key in place of the old')
    .addHelpText('after', example('passphrase'))
    .action(
      async ({
        newPassphraseFile,
        newRecoveryKey,
      }: {
        newPassphraseFile?: string
        newRecoveryKey?: boolean
      }) => {
        const vault = cli.vault()
        const passphrase = await cli.passphrase()
        await cli.call('vault.unlock', { vault, passphrase })
        if (newRecoveryKey) {
          const replaced = await cli.call('vault.replaceRecoveryKey', { passphrase })
          return cli.report(
            replaced,
            () => `Recovery key:  ${replaced.recoveryKey}\n\nThe old one now opens only earlier backups.`,
          )
        }
        await cli.call('vault.changePassphrase', {
          passphrase,
          newPassphrase: await newPassphrase(newPassphraseFile),
        })
        cli.report({ changed: true }, () => 'The passphrase was changed. The recovery key still works.')
      },
    )

  program
    .command('recover')
    .description('set a new passphrase with the recovery key')
    .option(...RECOVERY_KEY_OPTION)
    .option(...NEW_PASSPHRASE_OPTION)
    .addHelpText('after', example('recover --vault ~/Holdfast/vault'))
    .action(async (options: { recoveryKeyFile?: string; newPassphraseFile?: string }) => {
      const vault = cli.vault()
      await cli.call('vault.peek', { vault })
      await cli.call('vault.recover', {
        vault,
        recoveryKey: await recoveryKey(options.recoveryKeyFile),
        newPassphrase: await newPassphrase(options.newPassphraseFile),
      })
      cli.report({ changed: true }, () => 'The vault has its new passphrase. The recovery key still works.')
    })

  program
    .command('check')
    .description('check the database and every chain')
    .option('--brief <dir...>', 'also check that the chain still holds all that these briefs signed')
    .addHelpText('after', example('check', 'check --brief ~/briefs/november'))
    .action(async ({ brief }: { brief?: string[] }) => {
      const report = await check(cli, brief)
      if (!report.ok) process.exitCode = EXIT.refused
      cli.report(report, () => describeCheck(report))
    })
}

export function describeCheck(report: CheckReport): string {
  if (report.ok) return `${describeIntact(report)}\nHead: ${report.head}`
  const problems = report.problems.map(({ message }) => `- ${message}`)
  return ['The vault fails its check. The first problem comes first.', ...problems].join('\n')
}

export function warnOfSync(service: string | null | undefined): void {
  if (service) warn(`Warning: ${describeSync(service)}`)
}

/** A vault too damaged to open has failed its check; that is not bad usage. */
async function check(cli: Cli, briefs?: string[]): Promise<CheckReport> {
  try {
    await cli.unlock()
    warnOfSync((await cli.call('vault.status', {}))?.syncedBy)
    return await cli.callLong('vault.check', { briefs })
  } catch (error) {
    if (!(error instanceof HoldfastError && error.code === 'damaged')) throw error
    return damageReport([{ kind: 'database', message: error.message }])
  }
}

export function recoveryKey(file: string | undefined): Promise<string> {
  return readSecret({
    name: 'recovery key',
    file,
    flag: '--recovery-key-file',
    variable: 'HOLDFAST_RECOVERY_KEY',
  })
}

export function newPassphrase(file: string | undefined): Promise<string> {
  return readSecret({
    name: 'new passphrase',
    file,
    flag: '--new-passphrase-file',
    variable: 'HOLDFAST_NEW_PASSPHRASE',
    confirm: true,
  })
}
