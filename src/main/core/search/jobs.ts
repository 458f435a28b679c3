export const searchJobs = {}
