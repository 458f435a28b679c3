export const codingMethods = {}
