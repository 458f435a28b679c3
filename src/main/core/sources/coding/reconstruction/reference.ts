import { randomBytes } from 'node:crypto'
import { chmodSync, cpSync } from 'node:fs'
import { join } from 'node:path'
import { digestOfFiles } from '#core/benchmark/tasks/coding-task.ts'
import { writeTree } from '#core/lib/patches/tree.ts'
import type { Box } from '#core/lib/sandbox/sandbox.ts'
import { SandboxFault } from '#core/lib/sandbox/supervise.ts'
import { canonicalJson, sha256 } from '#core/lib/signing/canonical.ts'
import { compress, decompress } from '#core/storage/database/blobs.ts'
import type { ProgramSession, ReconstructionTask } from '#shared/model/coding.ts'
import { dependenciesOf } from '../in-workspace.ts'
import type { LoadedCodingTask } from '../loaded-task.ts'
import { preparationKey } from '../prepared.ts'
import { onEveryCore, type SandboxContext } from '../sandbox-context.ts'
import { type Observed, observe } from './session.ts'

/** Runs the black box in a sandbox that holds nothing of a model's but the session's input. */
export async function withReference<T>(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask<ReconstructionTask>,
  work: (run: (session: ProgramSession) => Promise<Observed>, box: Box) => Promise<T>,
): Promise<T> {
  const { coding, reference, programs } = codingTask
  const { folder: dependencies } = await dependenciesOf(sandboxed, codingTask)
  const actual = digestOfFiles([...reference].map(([path, { content }]) => [path, sha256(content)]))
  if (actual !== coding.reference.sha256.toLowerCase())
    throw new SandboxFault('The reference does not match its hash.')
  return sandboxed.sandbox.withBox({ programs }, (box) => {
    // A program that reads the files it is given must not be able to be given its own.
    const unlisted = box.beside('reference')
    const folder = join(unlisted, randomBytes(16).toString('hex'))
    writeTree(folder, reference)
    if (dependencies) cpSync(dependencies, folder, { recursive: true, verbatimSymlinks: true })
    chmodSync(unlisted, 0o100)
    const program = {
      command: coding.reference.run,
      variable: 'REFERENCE',
      folder,
      readable: unlisted,
      limits: coding.limits,
    }
    return work((session) => observe(box, program, session), box)
  })
}

/** What the reference does in each case. It is recorded once, and kept in the vault. */
export function expectationsOf(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask<ReconstructionTask>,
): Promise<Observed[]> {
  const { cases } = codingTask.coding
  const key = expectationsKey(codingTask)
  return sandboxed.once(`expectations ${key}`, async () => {
    const kept = sandboxed.db.get<{ body: Buffer }>('SELECT body FROM expectations WHERE key = ?', key)
    if (kept) return JSON.parse(decompress(kept.body).toString())
    const recorded = await onEveryCore(cases, (each) =>
      withReference(sandboxed, codingTask, (run) => run(each)),
    )
    // 126 and 127 are the shell's: the reference never started, and that must not become the right answer.
    const broken = recorded.findIndex(
      ({ stopped, steps }) =>
        stopped || steps.flat().some(({ exit }) => exit === null || exit === 126 || exit === 127),
    )
    if (broken >= 0)
      throw new SandboxFault(
        `The reference could not be recorded in case ${broken + 1}. ${recorded[broken]?.stopped ?? 'It did not start.'}`,
      )
    if (recorded.every(({ steps }) => steps.flat().every(({ exit }) => exit !== 0)))
      throw new SandboxFault(
        'The reference exits with an error in every step of every case, so it probably cannot run in the sandbox.',
      )
    sandboxed.db.write((tx) =>
      tx.run('REPLACE INTO expectations VALUES (?, ?)', key, compress(JSON.stringify(recorded))),
    )
    return recorded
  })
}

/** So that `suite check` holds the solutions to what the reference does now, on this machine. */
export function forgetExpectations(
  { db }: SandboxContext,
  codingTask: LoadedCodingTask<ReconstructionTask>,
): void {
  db.write((tx) => tx.run('DELETE FROM expectations WHERE key = ?', expectationsKey(codingTask)))
}

/** The reference runs beside the task's dependencies, so what it does may change with them. */
export function expectationsKey({
  packet,
  coding,
}: Pick<LoadedCodingTask<ReconstructionTask>, 'packet' | 'coding'>): string {
  const dependencies = coding.prepare ? [preparationKey({ ...packet, coding }, {})] : []
  return sha256(canonicalJson([coding.reference, coding.cases, ...dependencies]))
}
