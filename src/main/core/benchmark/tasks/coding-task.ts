import { canonicalJson, sha256 } from '#core/lib/signing/canonical.ts'
import type { Coding } from '#shared/model/coding.ts'
import type { Check, TaskFile, TaskPacket } from '#shared/model/task.ts'

export type CodingPacket = TaskPacket & { coding: Coding }

export function isCoding(packet: TaskPacket): packet is CodingPacket {
  return packet.coding !== undefined
}

export function filesUnder(files: TaskFile[] | undefined, folder: string): TaskFile[] {
  return (files ?? []).filter(({ path }) => path.startsWith(`${folder}/`))
}

export interface TestSet {
  title: string
  names: string[]
  mustStayGreen: boolean
}

/** The tests that count, as the task's checks group them. */
export function testSetsOf({ checks = [] }: TaskPacket): TestSet[] {
  return checks.filter((check) => check.type === 'tests').map(testSetOf)
}

function testSetOf({ group, expect, names }: Check): TestSet {
  const mustStayGreen = expect === 'stay-green'
  return {
    title: String(group ?? (mustStayGreen ? 'Must stay green' : 'Must turn green')),
    names: names as string[],
    mustStayGreen,
  }
}

export function folderDigest(files: TaskFile[] | undefined, folder: string): string {
  return digestOfFiles(
    filesUnder(files, folder).map(({ path, sha256: hash }) => [path.slice(folder.length + 1), hash]),
  )
}

export function digestOfFiles(files: [path: string, hash: string][]): string {
  return sha256(
    files
      .map(([path, hash]) => `${hash}  ${path}\n`)
      .sort()
      .join(''),
  )
}

/** Changes when a patch might grade differently. */
export function gradingDigest(packet: CodingPacket): string {
  const { budgets: _, ...coding } = packet.coding
  const folders = ['repo', 'hidden', 'reference'].map((folder) => folderDigest(packet.files, folder))
  // File modes in `repo/` are left out: changing one changes the question, and old traces are not graded against a new
  // question.
  const programs = ['hidden', 'reference']
    .flatMap((folder) => filesUnder(packet.files, folder))
    .flatMap(({ path, executable }) => (executable ? path : []))
  return sha256(canonicalJson([coding, folders, testSetsOf(packet), ...programs.sort()]))
}
