import { chooseFile } from './write-out.ts'

/** Where a signed file goes: the file named, or `name`, which ends in `.KIND.json`, inside the folder named. */
export function outputFile(typed: string | undefined, name: string): string {
  const kind = name.split('.').at(-2)
  // Only its own kind is replaced: a task in the clear must never take the name of a seal that is about to be sent.
  return chooseFile(typed, name, {
    noun: `${kind === 'attestation' ? 'an' : 'a'} ${kind}`,
    replaces: new RegExp(`^\\{\\s*"format": "holdfast-${kind}-`),
  })
}
