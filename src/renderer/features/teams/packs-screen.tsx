import type { ReactNode } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'

export function PacksScreen(_: { suite: SuiteSummary | undefined }): ReactNode {
  return null
}
