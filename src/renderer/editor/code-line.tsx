import { diffWordsWithSpace } from 'diff'
import { memo, type ReactNode, useState } from 'react'
import { create } from 'zustand'
import type { Span } from '#shared/model/ledger.ts'
import { showCount } from '#shared/text/display.ts'
import { codePointOf, HIDDEN } from './hidden-characters.ts'
import type { ChangedFile, DiffLine } from './patch-files.ts'
import type { Token } from './syntax.ts'

const SHOWN_AT_FIRST = 2000
const LONGEST_COMPARED = 500

const useSyntax = create<{ tokensOf?(file: ChangedFile, index: number): Token[] }>(() => ({}))

// The grammars load after the window has drawn; until then, code is plain.
void import('./syntax.ts').then(({ tokensOf }) => useSyntax.setState({ tokensOf }))

interface Props {
  file: ChangedFile
  index: number
  whole: boolean
}

/** A line's text with its syntax colours, the words that changed, and its hidden characters spelled out. */
export const CodeLine = memo(function CodeLine({ file, index, whole }: Props): ReactNode {
  const [isOpened, setOpened] = useState(false)
  const tokens = useSyntax().tokensOf?.(file, index) ?? []
  const line = file.lines[index] as DiffLine
  const text = whole || isOpened ? line.text : line.text.slice(0, SHOWN_AT_FIRST)
  const changed = changedWords(line, file.lines[line.partner ?? -1])
  const hidden = [...text.matchAll(HIDDEN)].map(({ index: start, 0: character }) => ({
    start,
    end: start + character.length,
  }))
  const hiddenAt = new Set(hidden.map(({ start }) => start))
  const edges = [...tokens, ...changed, ...hidden].flatMap(({ start, end }) => [start, end])
  const cuts = [...new Set([0, text.length, ...edges])].sort((a, b) => a - b)
  const pieces = cuts.slice(0, -1).map((start, number) => {
    const piece = text.slice(start, cuts[number + 1])
    const covers = (span: Span): boolean => span.start <= start && start < span.end
    if (hiddenAt.has(start))
      return (
        <span key={start} className="hidden-character" title="A hidden character">
          {codePointOf(piece)}
        </span>
      )
    return (
      <span
        key={start}
        data-token={tokens.find(covers)?.type}
        className={changed.some(covers) ? 'changed' : undefined}
      >
        {piece.replace('\r', '␍')}
      </span>
    )
  })
  return (
    <>
      {pieces}
      {text.length < line.text.length && (
        <button type="button" className="link" onClick={() => setOpened(true)}>
          {`… ${showCount(line.text.length - text.length)} more characters`}
        </button>
      )}
      {line.lacksNewline && <span className="badge">No newline at the end</span>}
    </>
  )
})

/** None where the two lines have too little in common for it to help. */
function changedWords(line: DiffLine, partner: DiffLine | undefined): Span[] {
  if (!partner || Math.max(line.text.length, partner.text.length) > LONGEST_COMPARED) return []
  const [before, after] = line.kind === 'removed' ? [line, partner] : [partner, line]
  const spans: Span[] = []
  let at = 0
  let shared = 0
  for (const { value, added, removed } of diffWordsWithSpace(before.text, after.text)) {
    if (line === before ? added : removed) continue
    if (added || removed) spans.push({ start: at, end: at + value.length })
    else shared += value.trim().length
    at += value.length
  }
  return shared * 2.5 >= Math.max(before.text.trim().length, after.text.trim().length) ? spans : []
}
