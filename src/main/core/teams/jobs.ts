export const teamJobs = {}
