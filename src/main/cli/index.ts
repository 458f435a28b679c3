import { CommanderError } from 'commander'
import { toFailure } from '#core/lib/errors/failure.ts'
import type { ErrorCode, Failure } from '#shared/api/result.ts'
import { bundleAround } from '../bundle.ts'
import { EXIT } from './cli.ts'
import { createProgram } from './program.ts'
import { printJson, warn, whenOutputIsLost } from './terminal.ts'

const EXIT_CODES: Partial<Record<ErrorCode, number>> = { blocked: EXIT.refused, cancelled: EXIT.interrupted }

const { program, cli } = createProgram(bundleAround(import.meta.url))

function fail(failure: Failure): void {
  if (process.argv.includes('--json')) printJson({ error: failure })
  process.exitCode = EXIT_CODES[failure.code] ?? EXIT.badInput
}

whenOutputIsLost(process.stdout, ({ message }) => {
  warn(`holdfast: The output could not be written in full: ${message}`)
  process.exitCode = EXIT.badInput
})
// A warning that nobody can read must not end a run.
process.stderr.on('error', () => {})

try {
  await program.parseAsync()
} catch (error) {
  if (!(error instanceof CommanderError)) {
    warn(`holdfast: ${toFailure(error).message}`)
    fail(toFailure(error))
  } else if (error.exitCode !== 0) fail({ code: 'bad-input', message: error.message })
} finally {
  await cli.core.close()
}
