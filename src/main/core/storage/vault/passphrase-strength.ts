import { HoldfastError } from '#shared/api/result.ts'
/** Under a hundred million guesses is within reach of whoever copies the vault. A passphrase that is already set is never judged. */
export async function refuseIfGuessable(passphrase: string): Promise<void> {
  const [{ ZxcvbnFactory }, { adjacencyGraphs: graphs, dictionary }] = await Promise.all([
    import('@zxcvbn-ts/core'),
    import('@zxcvbn-ts/language-common'),
  ])
  if (new ZxcvbnFactory({ dictionary, graphs }).check(passphrase.slice(0, 64), ['holdfast']).score < 3)
    throw new HoldfastError(
      'bad-input',
      'Someone who copies the vault could guess that passphrase, so nothing was changed. Use four or more unrelated words.',
    )
}
