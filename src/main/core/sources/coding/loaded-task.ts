import { type CodingPacket, filesUnder } from '#core/benchmark/tasks/coding-task.ts'
import { decodeText } from '#core/lib/documents/decode.ts'
import { diffTrees } from '#core/lib/patches/patch.ts'
import type { Tree } from '#core/lib/patches/tree.ts'
import { isInstalledApart } from '#core/lib/sandbox/toolchain.ts'
import { readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Coding } from '#shared/model/coding.ts'
import type { TaskPacket } from '#shared/model/task.ts'

/** A coding task, with its folders read out of the vault. */
export interface LoadedCodingTask<Kind extends Coding = Coding> {
  packet: TaskPacket
  coding: Kind
  repo: Tree
  hidden: Tree
  reference: Tree
  programs: string[]
  /** The reference solution, as a patch. */
  solution: string | undefined
}

export function treeUnder(db: ReadDb, { files }: TaskPacket, folder: string): Tree {
  return new Map(
    filesUnder(files, folder).map(({ path, sha256: hash, executable = false }) => [
      path.slice(folder.length + 1),
      { content: readBlob(db, hash), executable },
    ]),
  )
}

export function loadCodingTask(db: ReadDb, packet: CodingPacket): LoadedCodingTask {
  const repo = treeUnder(db, packet, 'repo')
  const hidden = treeUnder(db, packet, 'hidden')
  const reference = treeUnder(db, packet, 'reference')
  const solution = solutionNamed(db, packet, repo, 'solution') ?? laidOver(repo, reference)
  return {
    packet,
    coding: packet.coding,
    repo,
    hidden,
    reference,
    programs: programsOf(packet.coding),
    solution,
  }
}

/** A solution is written as a patch, or as a folder of files to lay over the snapshot. */
export function solutionNamed(db: ReadDb, packet: TaskPacket, repo: Tree, name: string): string | undefined {
  const file = packet.files?.find(({ path }) => [name, `${name}.patch`, `${name}.diff`].includes(path))
  return file ? decodeText(readBlob(db, file.sha256)) : laidOver(repo, treeUnder(db, packet, name))
}

function laidOver(repo: Tree, files: Tree): string | undefined {
  return files.size > 0 ? diffTrees(repo, new Map([...repo, ...files])) : undefined
}

const SHELL_WORDS = new Set([
  'cd',
  'for',
  'if',
  'while',
  'until',
  'case',
  'set',
  'export',
  'exec',
  'source',
  'time',
  'ulimit',
  'unset',
  'exit',
  'eval',
  'trap',
  'shopt',
  'umask',
  'command',
])

export function programsOf(coding: Coding): string[] {
  const commands =
    coding.kind === 'reconstruction'
      ? [coding.test, coding.reference.run, coding.build, coding.install, coding.run]
      : coding.kind === 'phased'
        ? [coding.grade]
        : [coding.test, coding.grade, ...coding.screenshots.flatMap(({ build }) => [build, 'chromium'])]
  return [...new Set([...coding.toolchain, ...programsIn([...commands, coding.prepare?.command])])]
}

export function programsIn(commands: (string | undefined)[]): string[] {
  const words = commands.map((command) =>
    (command ?? '')
      .split(/[;&|\n]+/)
      .map((part) => /^\s*(?:\w+=\S*\s+)*(\w[\w.+-]*)(?:\s|$)/.exec(part)?.[1] ?? ''),
  )
  // What follows a separator may be quoted text, so it counts only if there is such a program to be let in.
  const used = words.flatMap(([first = '', ...later]) => [first, ...later.filter(isInstalledApart)])
  return used.filter((word) => word && !SHELL_WORDS.has(word))
}
