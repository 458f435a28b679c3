import { useCommands } from '../../app/commands.ts'
import { type Keystroke, useKeyName } from '../../app/keys.ts'
import { EVIDENCE_ACTIONS } from './pane/actions.ts'
import type { EvidenceAction } from './pane/pane.ts'

const KEYS: Record<EvidenceAction, Keystroke> = {
  nextStep: 'KeyJ',
  previousStep: 'KeyK',
  nextFailure: 'KeyF',
  previousFailure: 'Shift+KeyF',
  nextFile: 'BracketRight',
  previousFile: 'BracketLeft',
  nextHunk: 'Period',
  previousHunk: 'Comma',
  nextTab: 'KeyT',
  previousTab: 'Shift+KeyT',
  fold: 'KeyO',
  layout: 'KeyD',
  find: 'Slash',
  select: 'KeyV',
  note: 'KeyN',
  excerpt: 'KeyX',
}

/** Gives the evidence its keys, and returns their names for it to print. */
export function useEvidenceKeys(
  run: (action: EvidenceAction) => void,
  without: EvidenceAction[] = [],
): Partial<Record<EvidenceAction, string>> {
  const nameOf = useKeyName()
  const actions = (Object.keys(KEYS) as EvidenceAction[]).filter((action) => !without.includes(action))
  useCommands(
    'Evidence',
    actions.map((action) => ({
      label: EVIDENCE_ACTIONS[action],
      keys: [KEYS[action]],
      repeats: /(Step|File|Hunk)$/.test(action),
      run: () => run(action),
    })),
  )
  return Object.fromEntries(actions.map((action) => [action, nameOf(KEYS[action])]))
}
