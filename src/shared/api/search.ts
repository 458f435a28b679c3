export const searchMethods = {}
