import { attestationRecord } from '../acceptance/roles.ts'
import type { RecordKind } from '../chain/record.ts'
import { preparationRecord } from './prepared.ts'

export const codingRecords: RecordKind[] = [preparationRecord, attestationRecord]
