import { Fragment, type ReactNode } from 'react'

/** A `null` value shows as not recorded; an `undefined` one is left out. */
export function Facts({ facts }: { facts: [name: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="facts">
      {facts.map(
        ([name, value]) =>
          value !== undefined && (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd className={value === null ? 'muted' : undefined}>{value ?? 'Not recorded'}</dd>
            </Fragment>
          ),
      )}
    </dl>
  )
}
