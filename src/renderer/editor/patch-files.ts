import { parsePatch, type StructuredPatch } from 'diff'

/** One side of a file's hunks. A `null` number marks the line that stands for a stretch left out. */
export interface Side {
  lines: string[]
  numbers: (number | null)[]
}

export type FileBody =
  | { kind: 'text'; before: Side; after: Side; added: number; removed: number }
  | { kind: 'binary' }
  | { kind: 'unchanged' }
  | { kind: 'malformed'; text: string }

export interface ChangedFile {
  path: string
  change: string | null
  body: FileBody
}

/** Each file is parsed alone, so that one bad hunk, which models often write, doesn't hide the others. */
export function changedFiles(patch: string): ChangedFile[] {
  // A patch that went through a terminal has CRLF on its headers too.
  const text = /^(diff --git|@@) .*\r$/m.test(patch) ? patch.replaceAll('\r\n', '\n') : patch
  return text.split(/^(?=diff --git )/m).flatMap((section): ChangedFile[] => {
    try {
      const files = parsePatch(section).filter(
        (file) => file.oldFileName || file.newFileName || file.hunks.length > 0,
      )
      if (files.length > 0 || !section.startsWith('diff --git'))
        return files.map((file) => describe(file, section))
    } catch {
      // Shown as written, below.
    }
    const path = /^(?:diff --git .* |\+\+\+ )(?:b\/)?(\S+)/m.exec(section)?.[1] ?? 'unnamed file'
    return [{ path, change: 'malformed', body: { kind: 'malformed', text: section } }]
  })
}

function describe(file: StructuredPatch, section: string): ChangedFile {
  const [from, to] = [file.oldFileName, file.newFileName].map((name) =>
    name === '/dev/null' ? undefined : name?.replace(/^[ab]\//, ''),
  )
  const isRenamed = from && to && from !== to
  const change =
    file.isCreate || (to && !from)
      ? 'new'
      : file.isDelete || (from && !to)
        ? 'deleted'
        : isRenamed
          ? `from ${from}`
          : null
  return { path: to ?? from ?? 'unnamed file', change, body: bodyOf(file, section) }
}

function bodyOf({ hunks, isBinary }: StructuredPatch, section: string): FileBody {
  if (hunks.length === 0) {
    if (isBinary || /^GIT binary patch/m.test(section)) return { kind: 'binary' }
    return /^[+-](?![+-]{2} )/m.test(section) ? { kind: 'malformed', text: section } : { kind: 'unchanged' }
  }
  const body: FileBody = {
    kind: 'text',
    before: { lines: [], numbers: [] },
    after: { lines: [], numbers: [] },
    added: 0,
    removed: 0,
  }
  const put = (side: Side, line: string, number: number | null): void => {
    side.lines.push(line)
    side.numbers.push(number)
  }
  for (const [index, hunk] of hunks.entries()) {
    let [oldNumber, newNumber] = [hunk.oldStart, hunk.newStart]
    if (index > 0) for (const side of [body.before, body.after]) put(side, '⋯', null)
    for (const line of hunk.lines) {
      const mark = line[0] ?? ' '
      // A lone CR would start a new line in the editor, and shift every number after it.
      const content = line.slice(1).replaceAll('\r', '␍')
      if (mark === ' ' || mark === '-') put(body.before, content, oldNumber++)
      if (mark === ' ' || mark === '+') put(body.after, content, newNumber++)
      body.added += Number(mark === '+')
      body.removed += Number(mark === '-')
    }
  }
  return body
}
