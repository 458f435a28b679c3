export const auditJobs = {
  readControls: async () => (await import('../controls/work.ts')).readControls,
  planRepeats: async () => (await import('../controls/work.ts')).planRepeats,
  auditSuite: async () => (await import('./read.ts')).auditSuite,
  auditTask: async () => (await import('./read.ts')).auditOneTask,
  planRerun: async () => (await import('./rerun.ts')).planRerun,
  issueDossier: async () => (await import('../dossiers/issue.ts')).issueDossier,
}
