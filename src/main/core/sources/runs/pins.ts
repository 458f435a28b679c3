import type { TaskPacket } from '#shared/model/task.ts'
import { counted } from '#shared/text/display.ts'
import type { Model } from '../providers/models.ts'

// A pin names the model that a task's reference result came from. Any model may run, so a difference is reported and
// not refused.

function isPinned({ id, provider }: Model, { pins }: TaskPacket): boolean {
  return pins?.model === `${provider.name}/${id}` || pins?.model === id
}

export function unpinnedWarning(models: Model[], packets: TaskPacket[]): string | false {
  const apart = packets.filter(
    (packet) => packet.pins?.model && !models.some((model) => isPinned(model, packet)),
  )
  const names = [...new Set(apart.map(({ pins }) => pins?.model))].slice(0, 3).join(', ')
  return (
    models.length > 0 &&
    apart.length > 0 &&
    `This run leaves out the pinned model of ${counted(apart.length, 'task')}: ${names}.`
  )
}

/** For the run's tally. `returned` is the version that the server named. */
export function revisionSetback(
  model: Model,
  packet: TaskPacket,
  returned?: string | null,
): string | undefined {
  const revision = packet.pins?.revision
  if (!revision || !returned || !isPinned(model, packet) || returned.includes(revision)) return undefined
  return `Traces of ${model.name} whose returned version is not the pinned revision ${revision}`
}
