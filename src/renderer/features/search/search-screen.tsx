import type { ReactNode } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'

export function SearchScreen(_: { suite: SuiteSummary }): ReactNode {
  return null
}
