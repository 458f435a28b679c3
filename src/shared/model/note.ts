/** What a note points at. Steps count from 0. */
export type Anchor =
  | { kind: 'trace' }
  | { kind: 'step'; step: number }
  /** A `step` of `null` is the answer. Masking shifts offsets, so `quote` is what finds the span again. */
  | { kind: 'span'; step: number | null; part: string; start: number; end: number; quote: string }
  | { kind: 'line'; path: string; side: 'old' | 'new'; line: number }
  /** In fractions of the image, from 0 to 1. */
  | { kind: 'region'; blob: string; x: number; y: number; width: number; height: number }

export interface NoteImage {
  name: string
  blob: string
  mediaType: string
}

export const MAX_IMAGE_BYTES = 10 * 2 ** 20
export const MAX_NOTE_IMAGES = 10

export interface NoteDraft {
  /** Set when it revises a note. */
  id?: string
  anchor: Anchor
  text: string
  forBuyer: boolean
  images: NoteImage[]
}

export interface Note extends Required<NoteDraft> {
  reviewer: string
  signed: boolean
  own: boolean
  createdAt: string
}
