export const briefs = ''
