import type { searchMethods } from '#shared/api/search.ts'
import type { Handlers } from '../context.ts'

export const searchHandlers: Handlers<typeof searchMethods> = {}
