import { isUtf8 } from 'node:buffer'
import { applyPatch, formatPatch, type StructuredPatch, structuredPatch } from 'diff'
import { readPatchSections } from '#shared/model/patch.ts'
import { excerpt } from '#shared/text/display.ts'
import { applyBinary, binaryPatch, holdsBinary } from './binary.ts'
import {
  fileWithMode,
  foldersOf,
  isPlainPath,
  isSameFile,
  modeOf,
  resolveIn,
  type Tree,
  type TreeFile,
  textEntry,
} from './tree.ts'

/** The patch is at fault: it is malformed, or was made for other files. */
export class BadPatch extends Error {}

// Past this many changed lines the search for the shortest diff is slow, and the file counts as rewritten.
const MOST_EDITS = 2000

export function isText({ content }: TreeFile): boolean {
  return isUtf8(content) && !content.includes(0)
}

/** The text of a file in UTF-8 or an encoding of single bytes, which `latin1` gives back byte for byte. `null` for a binary file. */
export function textIn({ content, isOmitted }: TreeFile): string | null {
  return isOmitted || content.includes(0) ? null : content.toString(isUtf8(content) ? 'utf8' : 'latin1')
}

/** A patch in Git's format, with modes, links and binary files. */
export function diffTrees(before: Tree, after: Tree): string {
  return [...new Set([...before.keys(), ...after.keys()])]
    .sort()
    .map((path) => diffFile(path, before.get(path), after.get(path)))
    .join('')
}

function diffFile(path: string, before: TreeFile | undefined, after: TreeFile | undefined): string {
  if (isSameFile(before, after)) return ''
  if (before && after && before.isLink !== after.isLink)
    return diffFile(path, before, undefined) + diffFile(path, undefined, after)
  const [oldMode, newMode] = [before, after].map((entry) => entry && modeOf(entry))
  const hunks = readableHunks(before, after)
  const header = formatPatch({
    oldFileName: before ? `a/${path}` : '/dev/null',
    newFileName: after ? `b/${path}` : '/dev/null',
    oldHeader: undefined,
    newHeader: undefined,
    hunks: hunks ?? [],
    isGit: true,
    isCreate: !before,
    isDelete: !after,
    ...(oldMode !== newMode && { oldMode, newMode }),
  })
  if (hunks) return header
  return (
    header +
    (after?.isOmitted
      ? 'Binary files before and after differ\n'
      : binaryPatch(before?.content, after?.content))
  )
}

/** A patch is UTF-8 text, so a file in another encoding gets hunks only where they can avoid its other bytes. */
function readableHunks(...sides: (TreeFile | undefined)[]): StructuredPatch['hunks'] | null {
  const [before, after] = sides.map((each) => each ?? textEntry('')) as [TreeFile, TreeFile]
  if (after.isOmitted) return null
  if (before.content.equals(after.content)) return []
  if (isText(before) && isText(after)) return hunksOf(String(before.content), String(after.content), 3)
  if (before.content.includes(0) || after.content.includes(0)) return null
  const bytesOf = (line: string): Buffer => Buffer.from(line, 'latin1')
  for (const context of [3, 1]) {
    const hunks = hunksOf(before.content.toString('latin1'), after.content.toString('latin1'), context)
    if (hunks.every(({ lines }) => lines.every((line) => isUtf8(bytesOf(line)))))
      return hunks.map((hunk) => ({ ...hunk, lines: hunk.lines.map((line) => String(bytesOf(line))) }))
  }
  return null
}

function hunksOf(before: string, after: string, context: number): StructuredPatch['hunks'] {
  const between = (from: string, to: string, maxEditLength: number): StructuredPatch['hunks'] | undefined =>
    structuredPatch('', '', from, to, undefined, undefined, { context, maxEditLength })?.hunks
  const shortest = between(before, after, MOST_EDITS)
  if (shortest) return shortest
  const marked = (mark: string, text: string): { count: number; lines: string[] } => {
    const lines =
      text === ''
        ? []
        : text
            .replace(/\n$/, '')
            .split('\n')
            .map((line) => mark + line)
    return {
      count: lines.length,
      lines: /(^|\n)$/.test(text) ? lines : [...lines, '\\ No newline at end of file'],
    }
  }
  const removed = marked('-', before)
  const added = marked('+', after)
  return [
    {
      oldStart: 1,
      oldLines: removed.count,
      newStart: 1,
      newLines: added.count,
      lines: [...removed.lines, ...added.lines],
    },
  ]
}

export interface FileChange {
  /** `null` where the file is created, or deleted. */
  from: string | null
  to: string | null
  paths: string[]
  lines: number
  patch: StructuredPatch
  /** Its section, where that holds a binary patch. */
  binary?: string
}

export function changesIn(patch: string): FileChange[] {
  const sections = readPatchSections(patch)
  const fault = sections.find((section) => section.fault)?.fault
  if (fault) throw new BadPatch(`It is malformed: ${excerpt(fault, 200)}`)
  const changes = sections
    .flatMap(({ files, text }) =>
      files.map((file) => ({ ...file, binary: holdsBinary(text) ? text : undefined })),
    )
    .filter(({ from, to }) => from !== null || to !== null)
    .map(({ from, to, parsed, binary }): FileChange => {
      const paths = [...new Set([parsed.isCopy ? null : from, to])].filter((path) => path !== null)
      const lines = parsed.hunks.flatMap((hunk) => hunk.lines).filter((line) => /^[+-]/.test(line)).length
      return { from, to, paths, lines, patch: parsed, binary }
    })
  if (changes.length === 0 && patch.trim()) throw new BadPatch('It is not a unified diff.')
  const outside = changes.flatMap(({ paths }) => paths).find((path) => !isPlainPath(path))
  if (outside !== undefined)
    throw new BadPatch(`It names ${excerpt(outside)}, which is outside the workspace.`)
  return changes
}

export interface Applied {
  tree: Tree
  /** Each path whose change was left out, and why. */
  dropped: Map<string, string>
}

/** `reasonToDrop` says why a change to a path must be left out, if it must. */
export function applyToTree(
  base: Tree,
  patch: string,
  reasonToDrop: (path: string) => string | undefined = () => undefined,
): Applied {
  const tree = new Map(base)
  const dropped = new Map<string, string>()
  for (const change of changesIn(patch)) {
    const { from, to, paths, patch: file } = change
    const reason = paths.map(reasonToDrop).find(Boolean) ?? whyNotCarried(change)
    if (reason) {
      for (const path of paths) dropped.set(path, reason)
      continue
    }
    const entry =
      to === null && file.hunks.length === 0
        ? undefined
        : patched(from === null ? undefined : tree.get(from), change)
    if (from !== null && !file.isCopy) tree.delete(from)
    if (to !== null && entry) tree.set(to, entry)
  }
  // Taking one link away can change where another leads.
  for (let before = -1; before < dropped.size; ) {
    before = dropped.size
    for (const [path, { isLink }] of tree)
      if (isLink && resolveIn(tree, path) === null && tree.delete(path))
        dropped.set(path, 'it is a link that leads out of the workspace')
  }
  const clash = [...new Set([...tree.keys()].flatMap(foldersOf))].find((folder) => tree.has(folder))
  if (clash) throw new BadPatch(`It makes ${clash} both a file and a folder.`)
  return { tree, dropped }
}

function whyNotCarried({
  to,
  binary,
  patch: { isBinary, oldMode, newMode },
}: FileChange): string | undefined {
  if ([oldMode, newMode].includes('160000')) return 'it is a submodule'
  return isBinary && !binary && to !== null
    ? 'the patch does not hold its content, which was too large or was left out when the patch was made'
    : undefined
}

function patched(old: TreeFile | undefined, { from, paths, patch, binary }: FileChange): TreeFile {
  const addsOnly = patch.hunks.length > 0 && patch.hunks.every((hunk) => hunk.oldLines === 0)
  if (from !== null && !old && !addsOnly) throw new BadPatch(`It changes ${from}, which does not exist.`)
  const before = old?.content ?? Buffer.alloc(0)
  const content = binary
    ? applyBinary(before, binary)
    : patch.hunks.length === 0
      ? before
      : applyHunks(before, patch)
  if (!content) throw new BadPatch(`Its changes to ${paths[0]} don't fit that file.`)
  return fileWithMode(content, patch.newMode ?? (old ? modeOf(old) : '100644'))
}

/** Byte by byte, so that a file keeps its encoding. An imported patch may have been in that encoding too. */
function applyHunks(before: Buffer, patch: StructuredPatch): Buffer | null {
  const asBytes = patch.hunks.map((hunk) => ({
    ...hunk,
    lines: hunk.lines.map((line) => Buffer.from(line).toString('latin1')),
  }))
  for (const hunks of isUtf8(before) ? [asBytes] : [asBytes, patch.hunks])
    for (const autoConvertLineEndings of [false, true]) {
      const text = applyPatch(before.toString('latin1'), { ...patch, hunks }, { autoConvertLineEndings })
      if (text !== false) return Buffer.from(text, 'latin1')
    }
  return null
}

/** The lines that a patch adds to code, and not to notes. */
export function addedLines(patch: string): [path: string, text: string][] {
  try {
    return changesIn(patch)
      .filter(({ to }) => !/\.(md|txt|rst)$/.test(to ?? ''))
      .flatMap(({ to, patch: { hunks } }) =>
        hunks
          .flatMap(({ lines }) => lines.filter((line) => line.startsWith('+')))
          .map((line): [string, string] => [to ?? '', line.slice(1)]),
      )
  } catch (error) {
    if (error instanceof BadPatch) return []
    throw error
  }
}
