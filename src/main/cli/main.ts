import { bundleAround } from '../bundle.ts'
import { EXIT } from './cli.ts'
import { runCommand } from './run-command.ts'
import { warn, whenOutputIsLost } from './terminal.ts'

export async function main(entryUrl: string): Promise<void> {
  whenOutputIsLost(process.stdout, ({ message }) => {
    warn(`holdfast: The output could not be written in full: ${message}`)
    process.exitCode = EXIT.badInput
  })
  // A warning that nobody can read must not end a run.
  process.stderr.on('error', () => {})
  await runCommand(process.argv.slice(2), bundleAround(entryUrl))
}
