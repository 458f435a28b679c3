import { decompress, readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { GradeDetail } from '#shared/model/grade.ts'
import type { SearchArea, SearchPlace } from '#shared/model/search.ts'
import { textsOf, withoutTerminalCodes } from '#shared/model/step-text.ts'
import { type Folded, fold } from '../traces/fold.ts'
import type { Part } from '../traces/part.ts'
import { partsOf, type StoredPart } from '../traces/parts.ts'

export const AREAS = {
  steps: 'transcripts',
  output: 'transcripts',
  patch: 'patches',
  imported: 'notes',
  grade: 'notes',
  note: 'notes',
} satisfies Record<string, SearchArea>

/** A text that is indexed as one. */
export interface IndexedText {
  kind: keyof typeof AREAS
  /** The ref of its part, grade or note. */
  subject: number
  step: number
}

/** A passage's ref starts with its trace's, so the index lists matches trace by trace. */
export const TRACE_BITS = 24

export function stepTexts(body: Buffer): string[] {
  return textsOf(JSON.parse(decompress(body).toString())).map(({ text }) => text)
}

export function partText(db: ReadDb, part: Part, kind: 'output' | 'patch' | 'imported'): string {
  if (kind === 'patch') return part.patch ? readBlob(db, part.patch).toString() : ''
  return withoutTerminalCodes((kind === 'output' ? part.output : part.facts.reviewerNote) ?? '')
}

export interface IndexedGrade {
  note: string | null
  detail: string | null
}

/** A grade's note, and the reasons for its marks. */
export function gradeTexts({ note, detail }: IndexedGrade): string[] {
  const { marks = [] }: Partial<GradeDetail> = JSON.parse(detail ?? '{}')
  return [note, ...marks.map((mark) => mark.reason)].flatMap((text) => text || [])
}

export interface CurrentReviews {
  texts: string[]
  place: SearchPlace
}

/** Reads one trace's passages. One that has since been replaced or withdrawn reads as `null`. */
export function passageReader(db: ReadDb, traceRef: number): (passage: IndexedText) => CurrentReviews | null {
  let folded: Folded<StoredPart> | undefined
  const trace = (): Folded<StoredPart> => {
    folded ??= fold(partsOf(db, traceRef))
    return folded
  }
  return ({ kind, subject, step }) => {
    if (kind === 'note') {
      const sql = 'SELECT text, reviewer, anchor FROM current_notes WHERE ref = ?'
      const row = db.get<{ text: string; reviewer: string; anchor: string }>(sql, subject)
      if (!row) return null
      return { texts: [row.text], place: { kind, reviewer: row.reviewer, anchor: JSON.parse(row.anchor) } }
    }
    if (kind === 'grade' || kind === 'imported') {
      const row =
        kind === 'grade'
          ? db.get<IndexedGrade & { reviewer: string }>(
              'SELECT note, detail, reviewer FROM current_grades WHERE ref = ?',
              subject,
            )
          : { note: trace().facts.reviewerNote, detail: null, reviewer: null }
      if (!row) return null
      return {
        texts: gradeTexts(row),
        place: { kind: 'note', reviewer: row.reviewer, anchor: { kind: 'trace' } },
      }
    }
    const holder = trace().holder(kind)
    if (holder?.ref !== subject) return null
    if (kind !== 'steps')
      return { texts: [partText(db, holder.part, kind)], place: { kind: kind === 'patch' ? kind : 'answer' } }
    const body = db.value<Buffer>('SELECT body FROM steps WHERE part_ref = ? AND position = ?', subject, step)
    return { texts: stepTexts(body), place: { kind: 'step', step } }
  }
}
