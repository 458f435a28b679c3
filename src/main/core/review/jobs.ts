export const reviewJobs = {
  buildQueue: async () => (await import('./build-queue.ts')).buildQueue,
}
