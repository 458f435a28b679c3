export const briefJobs = {}
