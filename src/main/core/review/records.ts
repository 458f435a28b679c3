import type { RecordKind } from '../chain/record.ts'
import { noteRecord } from './notes.ts'
import { preferenceRecord } from './preferences.ts'

export const reviewRecords: RecordKind[] = [noteRecord, preferenceRecord]
