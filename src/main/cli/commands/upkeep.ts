import type { Command } from 'commander'
import { HoldfastError } from '#shared/api/result.ts'
import { describeBackup, describeErased, describeRestored } from '#shared/text/upkeep-summaries.ts'
import { type Cli, EXIT, example } from '../cli.ts'
import { warn } from '../terminal.ts'
import {
  describeCheck,
  NEW_PASSPHRASE_OPTION,
  newPassphrase,
  RECOVERY_KEY_OPTION,
  recoveryKey,
  warnOfSync,
} from './vault.ts'

interface RestoreOptions {
  recover?: boolean
  recoveryKeyFile?: string
  newPassphraseFile?: string
}

export function addUpkeepCommands(program: Command, cli: Cli): void {
  program
    .command('backup')
    .description('write an encrypted copy of the vault, even while it is in use')
    .requiredOption('--out <dir>', 'the folder that holds your backups; each gets a dated folder inside it')
    .addHelpText('after', example('backup --out /media/usb/holdfast'))
    .action(async ({ out }: { out: string }) => {
      await cli.unlock()
      const backup = await cli.callLong('vault.backUp', { out })
      if (backup.lacksRowsOf) process.exitCode = EXIT.refused
      cli.report(backup, () => describeBackup(backup))
    })

  program
    .command('restore')
    .description('make a new vault, at --vault, from a backup, and check it')
    .argument('<backup>', "the backup's folder")
    .option('--recover', 'use the recovery key, and set a new passphrase')
    .option(...RECOVERY_KEY_OPTION)
    .option(...NEW_PASSPHRASE_OPTION)
    .addHelpText(
      'after',
      example('restore /media/usb/holdfast/holdfast-backup-2026-12-01-090000 --vault ~/Holdfast/restored'),
    )
    .action(async (backup: string, options: RestoreOptions) => {
      const vault = cli.vault()
      const peeked = await cli.call('vault.peekBackup', { backup })
      const secrets = peeked.protected ? await secretsFor(cli, options) : {}
      const restored = await cli.callLong('vault.restore', { backup, vault, ...secrets })
      warnOfSync(restored.syncedBy)
      if (!restored.check.ok) process.exitCode = EXIT.refused
      cli.report(restored, () => `${describeRestored(restored)}\n${describeCheck(restored.check)}`)
    })

  program
    .command('erase')
    .description("erase traces' content and notes for good; their scores and outcomes stay")
    .argument('<trace...>', "the traces' ids")
    .requiredOption('--reason <text>', 'kept on the chain, so it should not quote the content')
    .option('--yes', "confirm, since it can't be undone")
    .addHelpText('after', example('erase t-1f0c2a --reason "It holds personal data" --yes'))
    .action(async (traceIds: string[], { reason, yes }: { reason: string; yes?: boolean }) => {
      if (!yes)
        throw new HoldfastError(
          'bad-input',
          "An erasure can't be undone. Add --yes to go ahead; nothing was changed.",
        )
      await cli.unlock()
      const erased = await cli.callLong('traces.erase', { traceIds, reason })
      cli.report(erased, () => describeErased(erased))
    })

  program
    .command('key')
    .description("print the database's raw key, to open it with stock SQLCipher")
    .addHelpText('after', example('key'))
    .action(async () => {
      const vault = cli.vault()
      const passphrase = (await cli.call('vault.peek', { vault })).protected ? await cli.passphrase() : ''
      const raw = await cli.call('vault.rawKey', { vault, passphrase })
      warn('Warning: this key opens the vault and all its backups, whatever the passphrase becomes.')
      cli.report(raw, () => raw.key)
    })
}

async function secretsFor(
  cli: Cli,
  options: RestoreOptions,
): Promise<{ passphrase: string; recoveryKey?: string }> {
  if (!options.recover && options.recoveryKeyFile === undefined) return { passphrase: await cli.passphrase() }
  return {
    recoveryKey: await recoveryKey(options.recoveryKeyFile),
    passphrase: await newPassphrase(options.newPassphraseFile),
  }
}
