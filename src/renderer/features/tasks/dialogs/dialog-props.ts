import type { SuiteSummary } from '#shared/api/suites.ts'

export interface SuiteDialogProps {
  suite: SuiteSummary
  onClose(): void
}
