export const reviewDesk = ``
