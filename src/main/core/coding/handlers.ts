import type { codingMethods } from '#shared/api/coding.ts'
import type { Handlers } from '../context.ts'

export const codingHandlers: Handlers<typeof codingMethods> = {}
