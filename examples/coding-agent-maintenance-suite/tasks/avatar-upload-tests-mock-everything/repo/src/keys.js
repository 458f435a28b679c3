import { createHash } from 'node:crypto'

export function objectKey(userId, bytes, extension) {
  const hash = createHash('sha256').update(bytes).digest('hex').slice(0, 16)
  return `avatars/${userId}/${hash}.${extension}`
}
