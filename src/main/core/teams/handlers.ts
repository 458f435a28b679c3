import type { teamMethods } from '#shared/api/teams.ts'
import type { Handlers } from '../context.ts'

export const teamHandlers: Handlers<typeof teamMethods> = {}
