import type { Backup, Erased, Restored } from '../api/upkeep.ts'
import type { CheckReport } from '../api/vault.ts'
import { counted, inWords, sentences, showTime } from './display.ts'

export function describeIntact({ links, chains, briefs, erased }: CheckReport): string {
  return sentences(
    `The vault is intact: ${counted(links, 'link')} on ${counted(chains, 'chain')}.`,
    briefs > 0 && `It holds all that ${briefs === 1 ? 'the brief' : `the ${briefs} briefs`} signed.`,
    erased > 0 && `The content of ${counted(erased, 'trace')} was erased.`,
  )
}

export function describeBackup({ out, bytes, protected: isProtected, lacksRowsOf }: Backup): string {
  return sentences(
    lacksRowsOf
      ? `The vault is damaged. All that can be read was rescued to ${out}, which you restore like a backup. ${lacksRowsOf.length > 0 ? `It lacks some rows of ${inWords(lacksRowsOf)}: a check of the vault says what those held.` : 'No row was lost.'}`
      : `Backed up to ${out} (${(bytes / 1e6).toFixed(1)} MB).`,
    isProtected
      ? "It opens with today's passphrase, or with the recovery key."
      : "A demo vault's key lies beside it, so anyone can read this backup.",
  )
}

export function describeRestored({ vault, backedUpAt, lacksRowsOf = [] }: Restored): string {
  return sentences(
    `Restored the backup of ${showTime(backedUpAt)} to ${vault}.`,
    lacksRowsOf.length > 0 &&
      `It was rescued from a damaged vault, and lacks some of its ${inWords(lacksRowsOf)}.`,
  )
}

export function describeErased({ erased, rebuilt, backupsRemoved, sentTo, sourceFiles }: Erased): string {
  const files = sourceFiles.length > 3 ? [counted(sourceFiles.length, 'imported file')] : sourceFiles
  const holders = [
    ...files,
    ...sentTo.map((name) => `the pack sent to ${name}`),
    'any earlier backup or export',
  ]
  return sentences(
    `Erased the content of ${counted(erased, 'trace')}. Scores and outcomes still count.`,
    backupsRemoved.length > 0 &&
      `Deleted ${counted(backupsRemoved.length, 'automatic backup')}, which held it too.`,
    !rebuilt &&
      'The vault is too large to rebuild in memory, so scraps may remain inside its pages. A new backup has none: restore one, and delete this folder.',
    `It is still in ${inWords(holders)}, and a brief keeps any note or example that it printed.`,
  )
}

export function describeSync(service: string): string {
  return `The vault is in a folder that ${service} copies. Copying a database while it is in use can damage it, and two computers would each write a history of their own. Move the vault out, and put its backups there instead.`
}
