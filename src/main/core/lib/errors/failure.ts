import { type Failure, HoldfastError, messageOf } from '#shared/api/result.ts'

const STORAGE_CAUSES: Record<string, string> = {
  EACCES: 'Permission was denied. Check who owns the folder.',
  EPERM: 'The system does not permit this. Check who owns the folder.',
  EROFS: 'The drive is read-only.',
  ENOSPC: 'The disk is full. Free some space and try again.',
  EDQUOT: 'Your share of the disk is full. Free some space and try again.',
  EFBIG: 'The file has reached the largest size that the drive or the system allows.',
  EIO: 'The drive failed. Check that it is connected.',
  ENODEV: 'The drive is gone. Check that it is connected.',
  ESTALE: 'The network drive is gone. Check that it is connected.',
  ENOENT: 'The file or folder does not exist.',
  ENOTDIR: 'Part of the path is a file, not a folder.',
  EEXIST: 'A file is in the way.',
  EISDIR: 'That is a folder, not a file.',
  EBUSY: 'Another program is using it. Close it there and try again.',
  ENAMETOOLONG: 'The name is longer than the system allows.',
  ELOOP: 'Its links lead in a circle.',
  SQLITE_FULL: 'The disk is full. Free some space and try again.',
  SQLITE_READONLY: 'The vault is in a read-only folder. Make it writable, or copy it to one that is.',
  SQLITE_CANTOPEN:
    'The vault could not be opened. Check that its drive is connected, has space and is not read-only.',
  SQLITE_IOERR: 'The vault could not be read or written. Check that its drive is connected and has space.',
  SQLITE_BUSY: 'Another program is holding the vault. Try again in a moment.',
}

/** A system or SQLite error's code, without SQLite's extended suffix. */
export function systemCode(error: unknown): string | undefined {
  const code = error instanceof Error && 'code' in error ? String(error.code) : undefined
  return code?.replace(/^(SQLITE_[A-Z]+)_.*/, '$1')
}

/** For a caller that names the file itself. */
export function causeOfFailure(error: unknown): string {
  return STORAGE_CAUSES[systemCode(error) ?? ''] ?? toFailure(error).message
}

/** Sorts what was thrown into expected failures, which users can act on, and bugs. */
export function toFailure(error: unknown): Failure {
  if (error instanceof HoldfastError) {
    const { code, message, problems, details } = error
    return { code, message, ...(problems && { problems }), ...(details !== undefined && { details }) }
  }
  const code = systemCode(error) ?? ''
  if (code === 'SQLITE_CORRUPT' || code === 'SQLITE_NOTADB') {
    const message = "The vault's database is damaged, or keys.json is another vault's. Nothing was deleted."
    return { code: 'damaged', message, problems: [{ message, remedy: { code: 'check-vault' } }] }
  }
  const cause = STORAGE_CAUSES[code]
  if (cause) {
    const path = error instanceof Error && 'path' in error ? `${error.path}: ` : ''
    return { code: 'storage', message: path + cause }
  }
  return { code: 'bug', message: `Holdfast hit a bug: ${messageOf(error)}` }
}
