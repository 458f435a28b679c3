import type { reviewMethods } from '#shared/api/review.ts'
import type { Handlers } from '../context.ts'

export const reviewHandlers: Handlers<typeof reviewMethods> = {}
