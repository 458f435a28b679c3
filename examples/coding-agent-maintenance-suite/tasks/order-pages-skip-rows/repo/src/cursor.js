export function encodeCursor(position) {
  return Buffer.from(JSON.stringify(position)).toString('base64url')
}

export function decodeCursor(cursor) {
  try {
    return JSON.parse(Buffer.from(cursor, 'base64url').toString())
  } catch {
    throw new RangeError('Invalid cursor')
  }
}
