const MIB = 2 ** 20

export const LIMITS = {
  /** One file, or all that one archive holds. */
  fileBytes: 65_536 * MIB,
  /** A gzip file or a file in an archive, which is unpacked in memory and never on disk. */
  unpackedBytes: 1024 * MIB,
  archivesDeep: 3,
  /** How many times its own size an archive of over 100 MB, unpacked, may be. */
  expansion: 500,
  /** One sample, trajectory, row or archive member, once unpacked. */
  recordBytes: 256 * MIB,
  /** UTF-16 and Windows-1252 files are converted in memory. */
  convertedFileBytes: 256 * MIB,
  nesting: 200,
  filesInImport: 500_000,
  labelLength: 500,
} as const

export function megabytes(bytes: number): string {
  return bytes % (1024 * MIB) === 0 ? `${bytes / (1024 * MIB)} GB` : `${Math.ceil(bytes / MIB)} MB`
}
