export const codingTasks = ``
