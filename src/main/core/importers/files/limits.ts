const MIB = 2 ** 20

export const LIMITS = {
  /** One sample, trajectory, row or archive member, once unpacked. */
  recordBytes: 256 * MIB,
  /** UTF-16 and Windows-1252 files are converted in memory. */
  convertedFileBytes: 256 * MIB,
  nesting: 200,
  filesInImport: 500_000,
  labelLength: 500,
} as const

export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / MIB)} MB`
}
