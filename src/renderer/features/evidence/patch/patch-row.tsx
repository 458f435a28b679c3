import { ChevronDown, ChevronRight, TriangleAlert } from 'lucide-react'
import { type ReactNode, useRef } from 'react'
import { finderOf } from '#shared/model/find-text.ts'
import type { Anchor, Note } from '#shared/model/note.ts'
import { counted } from '#shared/text/display.ts'
import { CodeLine } from '../../../editor/code-line.tsx'
import { spelledOut } from '../../../editor/hidden-characters.ts'
import type { ChangedFile, DiffLine } from '../../../editor/patch-files.ts'
import { type DiffRow, HUGE_LINES, type RowPosition } from '../../../editor/patch-rows.ts'
import { NoteCards } from '../pane/controls.tsx'
import { usePane } from '../pane/pane.ts'
import { usePaint } from '../text/paint.ts'
import { Counts } from './patch-tree.tsx'

interface Props {
  row: DiffRow
  file: ChangedFile
  cursor: RowPosition
  isFolded: boolean
  notes: Note[]
  onFold(): void
  onPoint(place: RowPosition): void
  onNote?(place: RowPosition): void
}

const MARKS = { added: '+', removed: '−', same: '', hunk: '', raw: '' }

/** A line of a malformed diff has no kind, but its first character says what was meant. */
function lookOf({ kind, text }: DiffLine): string {
  if (kind !== 'raw' || /^(\+\+\+|---) /.test(text)) return kind
  return text.startsWith('+') ? 'added' : text.startsWith('-') ? 'removed' : kind
}

export function isAt(anchor: Anchor, file: ChangedFile, line: DiffLine | undefined): boolean {
  return anchor.kind === 'line' && file.names.includes(anchor.path) && line?.[anchor.side] === anchor.line
}

export function PatchRow(props: Props): ReactNode {
  const { row, file, notes } = props
  if (row.kind === 'file') return <FileHeading {...props} />
  if (row.kind === 'notice') return <p className="diff-notice muted">{noticeOf(props)}</p>
  const indexes = row.kind === 'whole' ? [row.index] : [row.left, row.right]
  const here = notes.filter(({ anchor }) =>
    indexes.some((index) => isAt(anchor, file, file.lines[index ?? -1])),
  )
  return (
    <>
      {row.kind === 'whole' ? (
        <Line {...props} index={row.index} sides={['old', 'new']} />
      ) : (
        <div className="diff-pair">
          <Line {...props} index={row.left} sides={['old']} />
          <Line {...props} index={row.right} sides={['new']} />
        </div>
      )}
      {here.length > 0 && (
        <div className="diff-notes stack tight">
          <NoteCards notes={here} />
        </div>
      )}
    </>
  )
}

function noticeOf({ file, isFolded, onFold }: Props): ReactNode {
  if (file.kind === 'binary') return 'A binary file: the patch holds no text to show.'
  if (file.kind === 'unchanged') return "No lines changed, only the file's name, mode or existence."
  if (!isFolded) return 'This is not a well-formed unified diff, so it is shown as written.'
  return (
    <button type="button" className="link" onClick={onFold}>
      {file.lines.length > HUGE_LINES && 'A large change. '}Show{' '}
      {counted(file.lines.filter((line) => line.kind !== 'hunk').length, 'line')}
    </button>
  )
}

function FileHeading({ row, file, cursor, isFolded, notes, onFold }: Props): ReactNode {
  const noted = notes.filter(
    ({ anchor }) => anchor.kind === 'line' && file.names.includes(anchor.path),
  ).length
  return (
    <button
      type="button"
      className="diff-file row wrapping"
      aria-expanded={!isFolded}
      aria-current={(cursor.file === row.file && cursor.index === -1) || undefined}
      onClick={onFold}
    >
      {isFolded ? <ChevronRight /> : <ChevronDown />}
      <code className="wrap">{spelledOut(file.from ? `${file.from} → ${file.path}` : file.path)}</code>
      {file.change && <span className="badge">{file.change}</span>}
      {file.mode && <span className="badge">mode {file.mode}</span>}
      {noted > 0 && <span className="badge">{counted(noted, 'note')}</span>}
      {file.hiding && (
        <span className="badge warn">
          <TriangleAlert />
          Hidden {file.hiding === 'bidirectional' && 'bidirectional '}characters
        </span>
      )}
      <span className="spacer" />
      {file.counts && <Counts {...file.counts} />}
    </button>
  )
}

function Line({
  row,
  file,
  cursor,
  index,
  sides,
  onPoint,
  onNote,
}: Props & { index: number | null; sides: ('old' | 'new')[] }): ReactNode {
  const code = useRef<HTMLElement>(null)
  const query = usePane((state) => state.query)
  const isCurrent = cursor.file === row.file && cursor.index === index
  usePaint(code, query ? (drawn) => ({ [isCurrent ? 'target' : 'match']: finderOf(query)(drawn, 50) }) : null)
  const line = file.lines[index ?? -1]
  if (index === null || !line) return <div className="diff-line absent" />
  const place = { file: row.file, index }
  return (
    <div
      className={`diff-line ${lookOf(line)}`}
      aria-current={isCurrent || undefined}
      onPointerDown={() => onPoint(place)}
    >
      {sides.map((side) =>
        onNote && line[side] !== null ? (
          <button
            key={side}
            type="button"
            className={`number ${side}`}
            tabIndex={-1}
            title={`Note on ${side} line ${line[side]}`}
            onClick={() => onNote(place)}
          >
            {line[side]}
          </button>
        ) : (
          <span key={side} className={`number ${side}`}>
            {line[side]}
          </span>
        ),
      )}
      <span className="mark">{MARKS[line.kind]}</span>
      <code ref={code}>
        <CodeLine file={file} index={index} whole={isCurrent && Boolean(query)} />
      </code>
    </div>
  )
}
