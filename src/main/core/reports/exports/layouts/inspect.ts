import { stringify } from 'yaml'
import { exportedNameOf } from '#core/sources/importers/holdfast/returned.ts'
import { promptStep } from '#core/sources/runs/request.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { RepositoryTask } from '#shared/model/coding.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import type { OutFile } from '../out-folder.ts'
import { INSPECT_TASK } from './inspect-task.ts'
import type { Layout } from './layout.ts'
import { engineObstacle, instructionOf, repositoryFiles } from './repository.ts'
/** Checks, hidden tests and expected answers stay in the vault. */
export const inspectDataset: Layout = {
  obstacle: engineObstacle,

  *files(db, _, tasks) {
    const samples: object[] = []
    for (const { packet } of tasks) {
      const id = exportedNameOf(packet)
      const { coding, canary, pins } = packet
      const settings = { max_tokens: pins?.tokenBudget, temperature: pins?.temperature }
      if (coding?.kind !== 'repository') {
        samples.push({ id, input: messageOf(db, packet), metadata: { canary, settings } })
        continue
      }
      const repository = {
        ...coding.budgets,
        command_seconds: coding.limits.seconds,
        prepare: coding.prepare?.command,
      }
      samples.push({
        id,
        input: instructionOf(packet, coding, 'the current folder'),
        metadata: { canary, repository },
      })
      for (const file of [composeFile(coding), ...repositoryFiles(db, packet, coding)])
        yield { ...file, path: `${id}/${file.path}` }
    }
    yield { path: 'dataset.jsonl', content: samples.map((sample) => `${JSON.stringify(sample)}\n`).join('') }
    yield { path: 'task.py', content: INSPECT_TASK }
  },
}

/** The message that Holdfast would send. */
function messageOf(db: ReadDb, packet: TaskPacket): unknown {
  const { text, images = [] } = promptStep(db, packet)
  const content = [{ type: 'text', text }, ...images.map((image) => ({ type: 'image', image }))]
  return images.length > 0 ? [{ role: 'user', content }] : text
}

function composeFile({ limits }: RepositoryTask): OutFile {
  const service = {
    build: 'environment',
    command: 'tail -f /dev/null',
    init: true,
    network_mode: 'none',
    mem_limit: `${limits.memoryMb}m`,
  }
  return { path: 'compose.yaml', content: stringify({ services: { default: service } }) }
}
