import './patch.css'
import { ChevronDown, ChevronUp, Columns2, FileDiff } from 'lucide-react'
import {
  type KeyboardEvent,
  type ReactNode,
  use,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
} from 'react'
import { counted } from '#shared/text/display.ts'
import { type ChangedFile, changedFiles } from '../../../editor/patch-files.ts'
import {
  type DiffRow,
  HUGE_LINES,
  holds,
  placeOf,
  type RowPosition,
  rowsOf,
} from '../../../editor/patch-rows.ts'
import { Empty } from '../../../ui/empty.tsx'
import { Loaded } from '../../../ui/loaded.tsx'
import { type RowsHandle, VirtualList } from '../../../ui/virtual-list.tsx'
import { useEvidenceActions } from '../pane/actions.ts'
import { ActionButton, NoteButton } from '../pane/controls.tsx'
import { type Actions, PaneContext, type Target, usePane } from '../pane/pane.ts'
import { useEvidencePart } from '../pane/source.ts'
import { useEvidence } from '../pane/store.ts'
import { isAt, PatchRow } from './patch-row.tsx'
import { PatchTree } from './patch-tree.tsx'

export function PatchView(): ReactNode {
  return <Loaded query={useEvidencePart('patch')}>{(patch) => <Patch patch={patch ?? ''} isFinal />}</Loaded>
}

/** Notes belong to the trace's final patch, so any other only shows. */
export function Patch({ patch, isFinal = false }: { patch: string; isFinal?: boolean }): ReactNode {
  const shown = useOpeningFirst(patch)
  const files = useMemo(() => changedFiles(shown), [shown])
  if (files.length > 0) return <Files key={patch} files={files} isFinal={isFinal} />
  return (
    <Empty icon={FileDiff} title="The patch is empty">
      No file was changed.
    </Empty>
  )
}

const OPENING_CHARACTERS = 20_000

/** The first files of a long patch until they are drawn, and then all of it. */
function useOpeningFirst(patch: string): string {
  const [drawn, setDrawn] = useState<string>()
  const end = patch.indexOf('\ndiff --git ', OPENING_CHARACTERS) + 1
  useEffect(() => {
    if (end === 0) return
    const waiting = requestIdleCallback(() => setDrawn(patch), { timeout: 300 })
    return () => cancelIdleCallback(waiting)
  }, [patch, end])
  return end === 0 || drawn === patch ? patch : patch.slice(0, end)
}

function placeAt(target: Target | null, files: ChangedFile[]): RowPosition | undefined {
  if (target?.kind === 'patch-line') return target
  if (target?.kind !== 'line') return undefined
  return files
    .map((each, file) => ({ file, index: each.lines.findIndex((line) => isAt(target, each, line)) }))
    .find(({ index }) => index >= 0)
}

function Files({ files, isFinal }: { files: ChangedFile[]; isFinal: boolean }): ReactNode {
  const { store, notes = [], onNote } = use(PaneContext)
  const isSplit = useEvidence((state) => state.isSplit)
  const target = usePane((state) => (isFinal ? state.target : null))
  const [toggled, setToggled] = useState<Record<number, boolean>>({})
  const folded = useMemo(
    () => files.map((file, index) => toggled[index] ?? file.lines.length > HUGE_LINES),
    [files, toggled],
  )
  const [cursor, setCursor] = useState<RowPosition & { align?: 'start' | 'center' | 'auto' }>({
    file: 0,
    index: -1,
  })
  const rows = useMemo(
    () => rowsOf(files, isSplit, (file) => folded[file] === true),
    [files, isSplit, folded],
  )
  const hunks = useMemo(
    () => files.reduce((count, { lines }) => count + lines.filter((line) => line.kind === 'hunk').length, 0),
    [files],
  )
  const list = useRef<RowsHandle>(null)

  const rowOf = (place: RowPosition): number =>
    Math.max(
      0,
      rows.findIndex((row) => holds(row, place)),
    )
  /** The cursor's row, or the first in view once the reader has scrolled away from it. */
  const here = (): number => list.current?.nearestInView(rowOf(cursor)) ?? 0
  const placeHere = (): RowPosition => (here() === rowOf(cursor) ? cursor : placeOf(rows[here()] as DiffRow))
  const move = (by: 1 | -1, isStop: (row: DiffRow) => boolean, name?: string): void => {
    let at = here() + by
    while (rows[at] && !isStop(rows[at] as DiffRow)) at += by
    const row = rows[at]
    list.current?.focus()
    if (row) setCursor({ ...placeOf(row), align: name ? 'start' : 'auto' })
    else if (name) store.setState({ hint: `There is no ${by > 0 ? 'later' : 'earlier'} ${name}.` })
  }
  const isHunk = (row: DiffRow): boolean =>
    row.kind === 'whole' && files[row.file]?.lines[row.index]?.kind === 'hunk'
  const moveLine = (by: 1 | -1): void => move(by, (row) => row.kind !== 'notice' && !isHunk(row))
  const fold = (file: number): void => {
    setToggled({ ...toggled, [file]: !folded[file] })
    setCursor({ file, index: -1, align: 'auto' })
  }
  const noteOn = ({ file, index }: RowPosition): void => {
    const { path, lines } = files[file] as ChangedFile
    // On a heading, the note goes on the first change below it.
    const line =
      lines[index]?.old || lines[index]?.new
        ? lines[index]
        : lines.find((each, at) => at > index && (each.old === null) !== (each.new === null))
    if (line?.new) onNote?.({ kind: 'line', path, side: 'new', line: line.new })
    else if (line?.old) onNote?.({ kind: 'line', path, side: 'old', line: line.old })
    else onNote?.({ kind: 'trace' })
  }
  const actions: Actions = {
    nextFile: () => move(1, (row) => row.kind === 'file', 'file'),
    previousFile: () => move(-1, (row) => row.kind === 'file', 'file'),
    nextHunk: () => move(1, isHunk, 'hunk'),
    previousHunk: () => move(-1, isHunk, 'hunk'),
    fold: () => fold(placeHere().file),
    layout() {
      useEvidence.setState({ isSplit: !isSplit })
      setCursor({ ...placeHere(), align: 'auto' })
    },
    ...(isFinal && {
      nextStep: () => moveLine(1),
      previousStep: () => moveLine(-1),
      note: () => noteOn(placeHere()),
    }),
  }
  useEvidenceActions(actions)
  const onKeyDown = (event: KeyboardEvent): void => {
    const row = rows[here()]
    if (!isFinal || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return
    if (event.key === 'ArrowDown' || event.key === 'ArrowUp') moveLine(event.key === 'ArrowDown' ? 1 : -1)
    else if (row?.kind === 'split' && (event.key === 'ArrowLeft' || event.key === 'ArrowRight'))
      setCursor({ file: row.file, index: (event.key === 'ArrowLeft' ? row.left : row.right) ?? cursor.index })
    else return
    event.preventDefault()
  }

  useEffect(() => {
    const place = placeAt(target, files)
    if (!place || place.file >= files.length) return
    setToggled((now) => ({ ...now, [place.file]: false }))
    setCursor({ file: place.file, index: place.index, align: 'center' })
  }, [target, files])
  const follow = useEffectEvent(
    (to: typeof cursor) => to.align && list.current?.scrollTo(rowOf(to), to.align),
  )
  useEffect(() => follow(cursor), [cursor])

  return (
    <div className="patch with-bar">
      <div className="evidence-bar">
        <ActionButton of={actions} action="previousFile" icon={ChevronUp} label="Previous file" />
        <ActionButton of={actions} action="nextFile" icon={ChevronDown} label="Next file" />
        <span className="muted small figure">{counted(files.length, 'file')}</span>
        <ActionButton of={actions} action="previousHunk" icon={ChevronUp} label="Previous hunk" />
        <ActionButton of={actions} action="nextHunk" icon={ChevronDown} label="Next hunk" />
        <span className="muted small figure">{counted(hunks, 'hunk')}</span>
        <span className="spacer" />
        <ActionButton of={actions} action="layout" icon={Columns2} label="Split" pressed={isSplit}>
          Split
        </ActionButton>
        {isFinal && <NoteButton on="this line" />}
      </div>
      <div className="patch-body">
        <PatchTree
          files={files}
          current={cursor.file}
          onChoose={(file) => setCursor({ file, index: -1, align: 'start' })}
        />
        {/* biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys of the region inside it */}
        <div className="patch-lines" onKeyDown={onKeyDown}>
          <VirtualList ref={list} label="Diff" items={rows} rowHeight={20} overscan={6}>
            {(row) => (
              <PatchRow
                row={row}
                file={files[row.file] as ChangedFile}
                cursor={cursor}
                isFolded={folded[row.file] === true}
                notes={isFinal ? notes : []}
                onFold={() => fold(row.file)}
                onPoint={setCursor}
                onNote={isFinal && onNote ? noteOn : undefined}
              />
            )}
          </VirtualList>
        </div>
      </div>
    </div>
  )
}
