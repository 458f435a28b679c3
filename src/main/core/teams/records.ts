import type { RecordKind } from '../chain/record.ts'
import { packRecord, receivedRecord, sentRecord } from './packs/store.ts'
import { enrolmentRecord } from './roster.ts'

export const teamRecords: RecordKind[] = [enrolmentRecord, packRecord, sentRecord, receivedRecord]
