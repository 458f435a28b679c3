import type { ReactNode } from 'react'
import { showCount } from '#shared/text/display.ts'

interface Props {
  rowsBy: string
  columnsBy: string
  labels: string[]
  counts: number[][]
}

export function ConfusionMatrix({ rowsBy, columnsBy, labels, counts }: Props): ReactNode {
  return (
    <table className="confusion">
      <caption className="muted small wrap">
        Rows: <strong>{rowsBy}</strong>. Columns: <strong>{columnsBy}</strong>. The diagonal is where they
        agree.
      </caption>
      <thead>
        <tr>
          <td />
          {labels.map((label) => (
            <th key={label} scope="col">
              {label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {labels.map((label, row) => (
          <tr key={label}>
            <th scope="row">{label}</th>
            {labels.map((other, column) => {
              const count = counts[row]?.[column] ?? 0
              return (
                <td key={other} className={row === column ? 'same' : count > 0 ? 'apart' : 'muted'}>
                  {showCount(count)}
                </td>
              )
            })}
          </tr>
        ))}
      </tbody>
    </table>
  )
}
