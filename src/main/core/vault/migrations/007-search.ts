export const search = ``
