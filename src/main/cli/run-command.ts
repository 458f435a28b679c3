import { CommanderError } from 'commander'
import { toFailure } from '#core/lib/errors/failure.ts'
import type { ErrorCode, Failure } from '#shared/api/result.ts'
import type { Bundle } from '../bundle.ts'
import { EXIT } from './cli.ts'
import { createProgram } from './program.ts'
import { printJson, warn } from './terminal.ts'

const EXIT_CODES: Partial<Record<ErrorCode, number>> = { blocked: EXIT.refused, cancelled: EXIT.interrupted }

/** Runs one command to its end. A failure is printed, and sets the process's exit code. */
export async function runCommand(args: string[], bundle: Bundle): Promise<void> {
  const { program, cli } = await createProgram(bundle)
  const fail = (failure: Failure): void => {
    if (args.includes('--json')) printJson({ error: failure })
    process.exitCode = EXIT_CODES[failure.code] ?? EXIT.badInput
  }
  try {
    await program.parseAsync(args, { from: 'user' })
  } catch (error) {
    if (!(error instanceof CommanderError)) {
      warn(`holdfast: ${toFailure(error).message}`)
      fail(toFailure(error))
    } else if (error.exitCode !== 0) fail({ code: 'bad-input', message: error.message })
  } finally {
    await cli.core.close()
  }
}
