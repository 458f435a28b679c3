import './model-grid.css'
import type { ReactNode } from 'react'
import type { Paged } from '../client/queries.ts'
import { Failure } from './notice.tsx'
import { VirtualList } from './virtual-list.tsx'

const ROW_HEIGHT = 36

interface Props<Row> {
  rows: Paged<Row>
  models: string[]
  /** How many rows show before it scrolls. */
  mostRows: number
  /** The task's name, then one cell for each model. */
  children(row: Row): ReactNode
}

export function ModelGrid<Row>({ rows, models, mostRows, children }: Props<Row>): ReactNode {
  const heading = (
    <div className="list-row heading">
      <span>Task</span>
      {models.map((model) => (
        <span key={model} className="clip grid-model" title={model}>
          {model}
        </span>
      ))}
    </div>
  )
  return (
    <div style={{ height: ROW_HEIGHT * (Math.min(rows.items.length, mostRows) + 1.3) }}>
      <Failure error={rows.error} />
      <VirtualList
        label="Results by task"
        items={rows.items}
        rowHeight={ROW_HEIGHT}
        columns={`minmax(220px, 2fr) repeat(${models.length}, minmax(110px, 1fr))`}
        minWidth={260 + models.length * 122}
        onNearEnd={rows.loadMore}
        heading={heading}
      >
        {(row) => <div className="list-row">{children(row)}</div>}
      </VirtualList>
    </div>
  )
}
