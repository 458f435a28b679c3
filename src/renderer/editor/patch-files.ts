import type { StructuredPatch } from 'diff'
import { type FilePatch, namesOfFile, readPatchSections } from '#shared/model/patch.ts'
import { type Hiding, hidingIn } from './hidden-characters.ts'

export interface DiffLine {
  /** A `raw` line is from a malformed diff, and is shown as written. */
  kind: 'hunk' | 'same' | 'added' | 'removed' | 'raw'
  text: string
  /** Its real number in the file before the patch, and after. */
  old: number | null
  new: number | null
  /** The index of the line that this one replaces, or is replaced by. */
  partner?: number
  lacksNewline?: boolean
}

export interface ChangedFile {
  path: string
  /** Each name under which a note can point at it. */
  names: string[]
  kind: 'text' | 'binary' | 'unchanged' | 'malformed'
  change: 'new' | 'deleted' | 'renamed' | 'copied' | null
  /** The path that it was renamed or copied from. */
  from: string | null
  mode: string | null
  lines: DiffLine[]
  /** `null` where they can't be counted. */
  counts: { added: number; removed: number } | null
  hiding: Hiding | null
}

const UNNAMED = 'unnamed file'

/** A section whose changes were not all parsed is shown as written, because a reviewer must see every one. */
export function changedFiles(patch: string): ChangedFile[] {
  const files = readPatchSections(patch).flatMap(({ text, files, isWhole }) =>
    isWhole ? files.map((file) => describe(file, text)) : [malformed(text)],
  )
  return files.length > 0 || !patch.trim() ? files : [malformed(patch)]
}

function malformed(section: string): ChangedFile {
  const texts = section.replace(/\n$/, '').split('\n')
  const path = /^(?:diff --git .* |\+\+\+ )(?:b\/)?(\S+)/m.exec(section)?.[1] ?? UNNAMED
  return {
    path,
    names: [path],
    kind: 'malformed',
    change: null,
    from: null,
    mode: null,
    lines: texts.map((text) => ({ kind: 'raw', text, old: null, new: null })),
    counts: null,
    hiding: hidingIn(texts),
  }
}

function describe(read: FilePatch, section: string): ChangedFile {
  const { from, to, headings, parsed: file } = read
  const path = to ?? from ?? UNNAMED
  const change = changeOf(file, from, to)
  const lines = linesOf(file, headings)
  const isBinary = lines.length === 0 && (file.isBinary || /^(GIT binary patch|Binary files )/m.test(section))
  // One look at the whole is far quicker than one at each line, and most code is plain ASCII.
  const isPlain = !/[^\t\n -~]/.test(section)
  const count = (kind: DiffLine['kind']): number => lines.filter((line) => line.kind === kind).length
  return {
    path,
    names: [path, ...namesOfFile(read)],
    kind: isBinary ? 'binary' : lines.length > 0 ? 'text' : 'unchanged',
    change,
    from: change === 'renamed' || change === 'copied' ? from : null,
    mode:
      file.oldMode && file.newMode && file.oldMode !== file.newMode
        ? `${file.oldMode} → ${file.newMode}`
        : null,
    lines,
    counts: isBinary ? null : { added: count('added'), removed: count('removed') },
    hiding: hidingIn([path, from ?? '', ...(isPlain ? [] : lines.map((line) => line.text))]),
  }
}

function changeOf(file: StructuredPatch, from: string | null, to: string | null): ChangedFile['change'] {
  if (to && !from) return 'new'
  if (from && !to) return 'deleted'
  if (file.isCopy) return 'copied'
  return from === to ? null : 'renamed'
}

function linesOf({ hunks }: StructuredPatch, headings: string[]): DiffLine[] {
  const lines: DiffLine[] = []
  for (const [index, hunk] of hunks.entries()) {
    let oldNumber = hunk.oldStart
    let newNumber = hunk.newStart
    lines.push({ kind: 'hunk', text: headings[index] ?? '@@', old: null, new: null })
    for (const line of hunk.lines) {
      const mark = line[0]
      const text = line.slice(1)
      if (mark === '\\') (lines.at(-1) as DiffLine).lacksNewline = true
      else if (mark === '-') lines.push({ kind: 'removed', text, old: oldNumber++, new: null })
      else if (mark === '+') lines.push({ kind: 'added', text, old: null, new: newNumber++ })
      else lines.push({ kind: 'same', text, old: oldNumber++, new: newNumber++ })
    }
  }
  return paired(lines)
}

/** In a run of removed lines that added ones follow, the first replaces the first, and so on. */
function paired(lines: DiffLine[]): DiffLine[] {
  let waiting = -1
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as DiffLine
    const removed = waiting < 0 ? undefined : lines[waiting]
    if (line.kind === 'removed') waiting = lines[index - 1]?.kind === 'removed' ? waiting : index
    else if (line.kind === 'added' && removed?.kind === 'removed') {
      removed.partner = index
      line.partner = waiting++
    } else waiting = -1
  }
  return lines
}
