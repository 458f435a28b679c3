import { isUtf8 } from 'node:buffer'
import { mediaTypeOf } from '#core/benchmark/traces/images.ts'
import type { StepDraft } from '#core/benchmark/traces/part.ts'
import { readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import type { ModelRequest } from '../providers/wire/call.ts'

/** A request without what belongs to the model's own settings. */
export type Question = Omit<ModelRequest, 'model' | 'effort' | 'params' | 'without' | 'stream' | 'timeoutMs'>

/** The prompt as written, then the task's input files. Nothing else of the packet is sent. */
export function promptStep(db: ReadDb, { prompt = '', files = [], coding }: TaskPacket): StepDraft {
  const step: StepDraft = { role: 'user', text: prompt }
  // A coding task's files are its workspace.
  for (const { path, sha256 } of files.filter((file) => file.input && !coding)) {
    const bytes = readBlob(db, sha256)
    const mediaType = mediaTypeOf(bytes)
    if (mediaType)
      step.images = [...(step.images ?? []), `data:${mediaType};base64,${bytes.toString('base64')}`]
    else if (isUtf8(bytes)) step.text += `\n\n<file name="${path}">\n${bytes}\n</file>`
    else step.text += `\n\n<file name="${path}" encoding="base64">\n${bytes.toString('base64')}\n</file>`
  }
  return step
}

export function questionFor(db: ReadDb, packet: TaskPacket, seed: number | undefined): Question {
  return { messages: [promptStep(db, packet)], ...pinnedBy(packet, seed) }
}

/** `seed` is the one to send, if the task or the run pins one. */
export function pinnedBy({ pins }: TaskPacket, seed: number | undefined): Omit<Question, 'messages'> {
  return { seed, temperature: pins?.temperature ?? undefined, maxTokens: pins?.tokenBudget ?? undefined }
}
