export const codingJobs = {}
