import { isOffPin } from '#core/benchmark/tasks/answered.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { counted, excerpt } from '#shared/text/display.ts'
import type { Model } from '../providers/models.ts'

// A pin names the model that a task's reference result came from. Any other model may run too.

function isPinned({ name, id, provider }: Model, { pins }: TaskPacket): boolean {
  return pins?.model === name || pins?.model === `${provider.name}/${id}` || pins?.model === id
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

/** Why a reply can't count for its task's pin. `returned` is the version that the server named. */
export function revisionObjection(
  model: Model,
  task: string,
  { pins }: TaskPacket,
  returned: string | null,
): string | null {
  if (![`${model.provider.name}/${model.id}`, model.name].some((name) => isOffPin(pins, name, returned)))
    return null
  return `${model.name} answered as ${excerpt(String(returned), 100)}, but ${task} pins the revision ${pins?.revision}. The reply was not counted. Serve the pinned revision and resume, or cancel the run and change the pin.`
}
