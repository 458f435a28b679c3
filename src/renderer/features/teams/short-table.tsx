import { type ReactNode, useState } from 'react'
import { showCount } from '#shared/text/display.ts'

const SHOWN_AT_FIRST = 10
const SHOWN_MORE = 200

interface Props<Item> {
  label: string
  /** One that ends in `:` is aligned right. */
  headers: string[]
  items: Item[]
  children(item: Item, index: number): ReactNode
}

/** Starts with a few rows, however many there are. */
export function ShortTable<Item>({ label, headers, items, children }: Props<Item>): ReactNode {
  const [limit, setLimit] = useState(SHOWN_AT_FIRST)
  return (
    <table className="table case-table" aria-label={label}>
      <thead>
        <tr>
          {headers.map((header) => (
            <th key={header} className={header.endsWith(':') ? 'figure' : undefined}>
              {header.replace(/:$/, '')}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {items.slice(0, limit).map(children)}
        {items.length > limit && (
          <tr>
            <td colSpan={headers.length}>
              <button type="button" className="link" onClick={() => setLimit(limit + SHOWN_MORE)}>
                Show more of {showCount(items.length)}
              </button>
            </td>
          </tr>
        )}
      </tbody>
    </table>
  )
}
