export const MOST_ATTEMPTS = 1000

export function isAttemptCount(count: number): boolean {
  return Number.isInteger(count) && count >= 1 && count <= MOST_ATTEMPTS
}

export function seedsUpTo(attempts: number): number[] {
  return Array.from({ length: attempts }, (_, index) => index + 1)
}
