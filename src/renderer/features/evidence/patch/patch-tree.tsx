import { File, FileMinus, FilePlus, FileSymlink, Folder, TriangleAlert } from 'lucide-react'
import { type CSSProperties, type ReactNode, useEffect, useMemo, useRef } from 'react'
import { showCount } from '#shared/text/display.ts'
import { spelledOut } from '../../../editor/hidden-characters.ts'
import type { ChangedFile } from '../../../editor/patch-files.ts'
import { treeOf } from '../../../editor/patch-rows.ts'
import { type RowsHandle, VirtualList } from '../../../ui/virtual-list.tsx'

const ICONS = { new: FilePlus, deleted: FileMinus, renamed: FileSymlink, copied: FileSymlink }
const ROW_HEIGHT = 24

interface Props {
  files: ChangedFile[]
  current: number
  onChoose(file: number): void
}

export function PatchTree({ files, current, onChoose }: Props): ReactNode {
  const rows = useMemo(() => treeOf(files.map((file) => file.path)), [files])
  const list = useRef<RowsHandle>(null)
  useEffect(() => list.current?.scrollTo(rows.findIndex((row) => row.file === current)), [rows, current])
  return (
    <nav
      aria-label="Changed files"
      style={{ '--tree-height': `${rows.length * ROW_HEIGHT + 1}px` } as CSSProperties}
    >
      <VirtualList ref={list} label="File tree" items={rows} rowHeight={ROW_HEIGHT}>
        {({ name, depth, file: index }) => {
          const style = { paddingLeft: 10 + Math.min(depth, 8) * 12 }
          const file = files[index ?? -1]
          if (index === null || !file)
            return (
              <div className="tree-row row muted" style={style} title={spelledOut(name)}>
                <Folder />
                <span className="clip">{spelledOut(name)}</span>
              </div>
            )
          const Icon = file.change ? ICONS[file.change] : File
          return (
            <button
              type="button"
              className="tree-row row"
              style={style}
              title={spelledOut(file.path)}
              aria-current={index === current || undefined}
              onClick={() => onChoose(index)}
            >
              <Icon className="muted" aria-label={file.change ?? undefined} />
              <span className="clip spacer">{spelledOut(name)}</span>
              {file.hiding && <TriangleAlert className="warn" aria-label="Hidden characters" />}
              {file.counts ? <Counts {...file.counts} /> : <span className="muted">{file.kind}</span>}
            </button>
          )
        }}
      </VirtualList>
    </nav>
  )
}

export function Counts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className="figure small">
      <span className="good">+{showCount(added)}</span> <span className="bad">−{showCount(removed)}</span>
    </span>
  )
}
