export const reviewMethods = {}
