import { isUtf8 } from 'node:buffer'
import { applyPatch, formatPatch, type StructuredPatch, structuredPatch } from 'diff'
import { readPatchSections } from '#shared/model/patch.ts'
import { excerpt } from '#shared/text/display.ts'
import { foldersOf, isPlainPath, type PathTest, type Tree, type TreeFile, textEntry } from './tree.ts'

/** The patch is at fault: it is malformed, or was made for other files. */
export class BadPatch extends Error {}

// Past this many changed lines the search for the shortest diff is slow, and the file counts as rewritten.
const MOST_EDITS = 2000

export function isText({ content }: TreeFile): boolean {
  return isUtf8(content) && !content.includes(0)
}

/** A patch in Git's format. Of a binary file it says only that it changed. */
export function diffTrees(before: Tree, after: Tree): string {
  return [...new Set([...before.keys(), ...after.keys()])]
    .sort()
    .map((path) => diffFile(path, before.get(path), after.get(path)))
    .join('')
}

function diffFile(path: string, before: TreeFile | undefined, after: TreeFile | undefined): string {
  const isSame = before !== undefined && after !== undefined && before.content.equals(after.content)
  if (isSame && before.executable === after.executable) return ''
  const modeOf = (entry: TreeFile | undefined): string | undefined =>
    entry && (entry.executable ? '100755' : '100644')
  const isBinary = !isSame && [before, after].some((entry) => entry && !isText(entry))
  const header = formatPatch({
    oldFileName: before ? `a/${path}` : '/dev/null',
    newFileName: after ? `b/${path}` : '/dev/null',
    oldHeader: undefined,
    newHeader: undefined,
    hunks: isBinary || isSame ? [] : hunksOf(String(before?.content ?? ''), String(after?.content ?? '')),
    isGit: true,
    isCreate: !before,
    isDelete: !after,
    ...(modeOf(before) !== modeOf(after) && { oldMode: modeOf(before), newMode: modeOf(after) }),
  })
  return isBinary ? `${header}Binary files before and after differ\n` : header
}

function hunksOf(before: string, after: string): StructuredPatch['hunks'] {
  const between = (from: string, to: string, maxEditLength: number): StructuredPatch['hunks'] | undefined =>
    structuredPatch('', '', from, to, undefined, undefined, { context: 3, maxEditLength })?.hunks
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
}

export function changesIn(patch: string): FileChange[] {
  const sections = readPatchSections(patch)
  const fault = sections.find((section) => section.fault)?.fault
  if (fault) throw new BadPatch(`It is malformed: ${excerpt(fault, 200)}`)
  const changes = sections
    .flatMap(({ files }) => files)
    .filter(({ from, to }) => from !== null || to !== null)
    .map(({ from, to, parsed }): FileChange => {
      const paths = [...new Set([parsed.isCopy ? null : from, to])].filter((path) => path !== null)
      const lines = parsed.hunks.flatMap((hunk) => hunk.lines).filter((line) => /^[+-]/.test(line)).length
      return { from, to, paths, lines, patch: parsed }
    })
  if (changes.length === 0 && patch.trim()) throw new BadPatch('It is not a unified diff.')
  const outside = changes.flatMap(({ paths }) => paths).find((path) => !isPlainPath(path))
  if (outside !== undefined)
    throw new BadPatch(`It names ${excerpt(outside)}, which is outside the workspace.`)
  return changes
}

/** Changes to files that `drops` names, to binary files and to links are left out, and listed. */
export function applyToTree(
  base: Tree,
  patch: string,
  drops: PathTest = () => false,
): { tree: Tree; dropped: string[] } {
  const tree = new Map(base)
  const dropped: string[] = []
  for (const change of changesIn(patch)) {
    const { from, to, paths, patch: file } = change
    const isOpaque =
      file.isBinary || [file.oldMode, file.newMode].some((mode) => mode && !mode.startsWith('100'))
    if (isOpaque || paths.some(drops)) {
      dropped.push(...paths)
      continue
    }
    const entry = patched(from === null ? undefined : tree.get(from), change)
    if (from !== null && !file.isCopy) tree.delete(from)
    if (to !== null) tree.set(to, entry)
  }
  const clash = [...tree.keys()].flatMap(foldersOf).find((folder) => tree.has(folder))
  if (clash) throw new BadPatch(`It makes ${clash} both a file and a folder.`)
  return { tree, dropped }
}

function patched(old: TreeFile | undefined, { from, paths, patch }: FileChange): TreeFile {
  const addsOnly = patch.hunks.length > 0 && patch.hunks.every((hunk) => hunk.oldLines === 0)
  if (from !== null && !old && !addsOnly) throw new BadPatch(`It changes ${from}, which does not exist.`)
  const executable = patch.newMode ? patch.newMode === '100755' : (old?.executable ?? false)
  if (old && patch.hunks.length === 0) return { content: old.content, executable }
  const source = String(old?.content ?? '')
  const exact = applyPatch(source, patch, { autoConvertLineEndings: false })
  const text = exact === false ? applyPatch(source, patch) : exact
  if (text === false) throw new BadPatch(`Its changes to ${paths[0]} don't fit that file.`)
  return textEntry(text, executable)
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
