import { chooseFile } from './write-out.ts'

/** Where a signed file goes: the file named, or `name`, which ends in `.KIND.json`, inside the folder named. */
export function outputFile(typed: string | undefined, name: string): string {
  const kind = name.split('.').at(-2)
  // It replaces only a file of its own kind, so that a disclosed task can't overwrite a seal that is about to be sent.
  return chooseFile(typed, name, {
    noun: `${kind === 'attestation' ? 'an' : 'a'} ${kind}`,
    replaces: new RegExp(`^\\{\\s*"format": "holdfast-${kind}-`),
  })
}
