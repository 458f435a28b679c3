import { readFileSync } from 'node:fs'
import { decodeText } from '#core/lib/documents/decode.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import { HoldfastError } from '#shared/api/result.ts'

export interface SecretSource {
  /** What to call it in a prompt or an error. */
  name: string
  file: string | undefined
  flag: string
  variable: string
  /** Ask twice, because a typo in a new passphrase would lock the user out. */
  confirm?: boolean
}

export async function readSecret({ name, file, flag, variable, confirm }: SecretSource): Promise<string> {
  if (file !== undefined) return firstLine(file, flag)
  const fromEnvironment = process.env[variable]
  if (fromEnvironment) return fromEnvironment
  if (!process.stdin.isTTY) {
    throw new HoldfastError(
      'bad-input',
      `There is no terminal to ask for the ${name} on. Use ${flag} or set ${variable}.`,
    )
  }
  const secret = await ask(`Enter the ${name}:`)
  if (confirm && secret !== (await ask('Enter it again:')))
    throw new HoldfastError('bad-input', 'The two entries differ. Nothing was changed.')
  return secret
}

async function ask(message: string): Promise<string> {
  const { default: password } = await import('@inquirer/password')
  return password({ message, mask: true }, { output: process.stderr }).catch(() => {
    throw new HoldfastError('cancelled', 'Cancelled.')
  })
}

/** Editors add a line end, which is no part of the secret. */
function firstLine(file: string, flag: string): string {
  try {
    return decodeText(readFileSync(resolvePath(file))).split(/\r?\n/)[0] ?? ''
  } catch {
    throw new HoldfastError('bad-input', `${flag}: ${file} could not be read.`)
  }
}
