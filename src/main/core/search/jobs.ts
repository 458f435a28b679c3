export const searchJobs = {
  indexSearch: async () => (await import('./catch-up.ts')).catchUp,
  findTraces: async () => (await import('./find-traces.ts')).findTraces,
}
