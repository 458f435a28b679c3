import type { Note } from '#shared/model/note.ts'
import type { TraceImage } from '#shared/model/trace.ts'
import { showCount } from '#shared/text/display.ts'
import type { ViewedTrace } from '../pane/source.ts'

/** An image that a reviewer pasted or attached. */
export interface Attachment {
  name: string
  image: TraceImage
}

export function attachedTo(notes: Note[]): Attachment[] {
  return notes.flatMap((note) =>
    note.images.map(({ name, ...image }) => ({ name, image: { kind: 'stored' as const, ...image } })),
  )
}

/** One image of the filmstrip. */
export interface Frame {
  label: string
  /** `null` for a page that could not be photographed. */
  image: TraceImage | null
  step?: number
  /** Set on a page after the patch, whose frame follows the same page before it. */
  isAfter?: boolean
}

export type StoredFrame = Frame & { image: Extract<TraceImage, { kind: 'stored' }> }

export function isStored(frame: Frame | undefined): frame is StoredFrame {
  return frame?.image?.kind === 'stored'
}

export function framesOf(
  { screenshots, imageList }: Pick<ViewedTrace, 'screenshots' | 'imageList'>,
  attachments: Attachment[],
): Frame[] {
  return [
    ...screenshots.flatMap(({ name, before, after }) => [
      { label: `Before: ${name}`, image: before },
      { label: `After: ${name}`, image: after, isAfter: true },
    ]),
    ...imageList.map(({ step, image }) => ({ label: `Step ${showCount(step + 1)}`, image, step })),
    ...attachments.map(({ name, image }) => ({ label: `Attached: ${name}`, image })),
  ]
}
