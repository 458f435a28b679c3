import type { Screen } from '#shared/api/places.ts'
/** A screen that needs nothing but its name. */
export type PlainScreen = Exclude<
  Screen,
  { task: unknown } | { traceId: unknown } | { queue: unknown } | { a: unknown }
>['name']

export interface Section {
  label: string
  /** With more than one, they are shown under the top bar. */
  tabs: [screen: PlainScreen, label: string][]
  /** The screens that are reached from those. */
  also?: Screen['name'][]
}

export const SECTIONS: Section[] = [
  { label: 'Suite', tabs: [['suite', 'Suite']] },
  { label: 'Tasks', tabs: [['tasks', 'Tasks']], also: ['task', 'task-editor'] },
  { label: 'Runs', tabs: [['runs', 'Runs']] },
  { label: 'Traces', tabs: [['traces', 'Traces']], also: ['trace', 'compare', 'search'] },
  {
    label: 'Review',
    tabs: [
      ['queues', 'Queues'],
      ['findings', 'Findings'],
      ['agreement', 'Agreement'],
      ['packs', 'Team'],
    ],
    also: ['desk'],
  },
  { label: 'Audit', tabs: [['audit', 'Audit']] },
  {
    label: 'Brief',
    tabs: [
      ['brief', 'Write'],
      ['issued', 'Issued'],
      ['rollover', 'Next month'],
      ['verify', 'Verify a brief'],
    ],
  },
]

// A reviewer's new vault is empty until a pack is opened.
export const SECTIONS_WITHOUT_SUITE: Section[] = [
  { label: 'Suite', tabs: [['suite', 'Suite']] },
  { label: 'Review', tabs: [['packs', 'Team']] },
]

export function hasTab({ tabs }: Section, screen: Screen['name']): boolean {
  return tabs.some(([name]) => name === screen)
}
