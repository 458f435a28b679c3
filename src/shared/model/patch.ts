import { parsePatch, type StructuredPatch } from 'diff'

// The one reading of a patch, so that the grader, the viewer and a note agree on its files and lines.

export interface FilePatch {
  /** Its path in the workspace before and after. `null` where it is created, or deleted, or the patch names no file. */
  from: string | null
  to: string | null
  /** Each hunk's `@@` line, as written. */
  headings: string[]
  parsed: StructuredPatch
}

/** What one `diff --git` line begins. A patch without such lines is one section, of any number of files. */
export interface PatchSection {
  text: string
  files: FilePatch[]
  /** Why it could not be parsed at all. */
  fault: string | null
  /** Whether `files` hold all its changes, at known lines. The parser passes over changes that lie outside any hunk. */
  isWhole: boolean
}

/** Each section is parsed alone, so that one bad hunk, which models often write, doesn't hide the other files. */
export function readPatchSections(patch: string): PatchSection[] {
  // A patch that went through a Windows editor has CRLF on its headers too, which one for a CRLF file has not.
  const isCrlf = /^(diff --git|--- ).*\r$/m.test(patch.slice(0, patch.search(/^@@|$(?![\s\S])/m)))
  const text = (isCrlf ? patch.replaceAll('\r\n', '\n') : patch).trimStart()
  let linesBefore = 0
  return text.split(/(?<=\n)(?=diff --git )/).map((section) => {
    const lines = section.split('\n')
    const read = readSection(section, lines, linesBefore)
    linesBefore += lines.length - 1
    return read
  })
}

function readSection(text: string, lines: string[], linesBefore: number): PatchSection {
  let parsed: StructuredPatch[]
  try {
    parsed = parsePatch(text).filter((file) => file.oldFileName || file.newFileName || file.hunks.length > 0)
  } catch {
    return { text, files: [], fault: faultIn('\n'.repeat(linesBefore) + text), isWhole: false }
  }
  const headings = lines.filter((line) => line[0] === '@' && /^@@\s/.test(line))
  const files = parsed.map((file) => ({
    ...pathsOf(file),
    headings: headings.splice(0, file.hunks.length),
    parsed: file,
  }))
  if (files.length === 0) return { text, files, fault: null, isWhole: !text.startsWith('diff --git') }
  const hunks = parsed.flatMap((file) => file.hunks)
  const afterPreamble = lines.slice(lines.findIndex((line) => /^(diff |--- |\+\+\+ |@@)/.test(line)))
  const isWhole =
    hunks.every((hunk) => Number.isInteger(hunk.oldStart)) &&
    changesAmong(afterPreamble) === hunks.reduce((count, hunk) => count + changesAmong(hunk.lines), 0)
  return { text, files, fault: null, isWhole }
}

/** The parser's own message. Its line numbers count from the start of `text`. */
function faultIn(text: string): string | null {
  try {
    parsePatch(text)
    return null
  } catch (error) {
    return (error as Error).message
  }
}

function changesAmong(lines: string[]): number {
  const isHeader = (line: string): boolean => line[1] === line[0] && /^(\+\+\+|---)(\s|$)|^-- $/.test(line)
  return lines.filter((line) => (line[0] === '+' || line[0] === '-') && !isHeader(line)).length
}

/** Patches are made one folder up, as `git diff` and `diff -ru old new` make them, or in place. */
function pathsOf({
  oldFileName = '',
  newFileName = '',
  isGit,
  isCreate,
  isDelete,
}: StructuredPatch): Pick<FilePatch, 'from' | 'to'> {
  const inner = (name: string): string => name.slice(name.indexOf('/') + 1)
  const isPrefixed =
    (/^(a\/|\/dev\/null)/.test(oldFileName) && /^(b\/|\/dev\/null)/.test(newFileName)) ||
    (!isGit &&
      oldFileName !== newFileName &&
      newFileName.includes('/') &&
      inner(oldFileName) === inner(newFileName))
  const pathOf = (name: string): string | null =>
    name === '' || name === '/dev/null' ? null : isPrefixed ? inner(name) : name.replace(/^\.\//, '')
  return { from: isCreate ? null : pathOf(oldFileName), to: isDelete ? null : pathOf(newFileName) }
}

/** What a note may call the file: its paths, or its names as the patch's headers write them. */
export function namesOfFile({ from, to, parsed }: FilePatch): string[] {
  const written = [parsed.oldFileName, parsed.newFileName].map((name) => name?.replace(/^[ab]\//, ''))
  return [from, to, ...written].filter((name): name is string => Boolean(name) && name !== '/dev/null')
}
