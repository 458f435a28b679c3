import { AGENT_MEMORY_MB } from '#core/sources/agents/launch.ts'
import { exportedNameOf, HANDED_IN } from '#core/sources/importers/holdfast/returned.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import type { OutFile } from '../out-folder.ts'
import { copiesOf, type Layout } from './layout.ts'
import { engineObstacle, handIn, instructionOf, repositoryFiles } from './repository.ts'

const TEXT_TASK_SECONDS = 900

/** Harbor runs the agent, and its verifier only hands in the answer or patch. Hidden tests and checks stay in the vault. */
export const harborTasks: Layout = {
  obstacle: engineObstacle,
  *files(db, _, tasks) {
    for (const { packet } of tasks) {
      const own =
        packet.coding?.kind === 'repository'
          ? [
              { path: 'instruction.md', content: instructionOf(packet, packet.coding, '/app') },
              ...repositoryFiles(db, packet, packet.coding),
            ]
          : textFiles(db, packet)
      const folder = exportedNameOf(packet)
      for (const file of [{ path: 'task.toml', content: settingsOf(packet) }, ...own])
        yield { ...file, path: `${folder}/${file.path}` }
    }
  },
}

function settingsOf({ canary, coding }: TaskPacket): string {
  return [
    'version = "1.0"',
    ...(canary ? [`[metadata]\ncanary = ${JSON.stringify(canary)}`] : []),
    `[agent]\ntimeout_sec = ${(coding?.budgets.seconds ?? TEXT_TASK_SECONDS).toFixed(1)}`,
    '[verifier]\ntimeout_sec = 120.0',
    // Harbor's default is the public network, where an agent could look the fix up or send a holdout out.
    `[environment]\nnetwork_mode = "no-network"\nmemory_mb = ${(coding?.limits.memoryMb ?? 0) + AGENT_MEMORY_MB}\n`,
  ].join('\n\n')
}

function* textFiles(db: ReadDb, { prompt, files = [] }: TaskPacket): Generator<OutFile> {
  const inputs = files.filter(({ input }) => input)
  const given =
    inputs.length > 0 ? ` The task's files are in /app: ${inputs.map(({ path }) => path).join(', ')}.` : ''
  yield {
    path: 'instruction.md',
    content: `${prompt}\n\nWrite your final answer, and nothing else, to /app/answer.txt.${given}\n`,
  }
  yield {
    path: 'environment/Dockerfile',
    content: `FROM debian:bookworm-slim\nWORKDIR /app\n${inputs.length > 0 ? 'COPY app/ /app/\n' : ''}`,
  }
  yield* copiesOf(db, inputs, (path) => `environment/app/${path}`)
  yield handIn([`if [ -f "$APP/answer.txt" ]; then cp "$APP/answer.txt" "$LOGS/${HANDED_IN.answer}"; fi`])
}
