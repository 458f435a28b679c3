import type { Check, Rubric, TaskPacket } from '#shared/model/task.ts'

const ADDED = 'rubric-'

export function sourceOf(commit: string): string {
  return `Commit ${commit}`
}

/** Whether Holdfast made its checks, from a commit. */
export function isDrafted({ source, checks = [] }: TaskPacket): boolean {
  return /^(Commit|SWE-bench instance) /.test(source ?? '') && checks.some(({ id }) => id === 'turn-green')
}

/**
 * A drafted task under its suite's rubric. Its tests go to the components whose names fit them. A component of conduct
 * gets a rule, and any other a criterion for a reviewer. Tests alone decide a pass.
 */
export function underRubric(packet: TaskPacket, rubric: Rubric = {}): TaskPacket {
  const components = Object.keys(rubric).sort((a, b) => (rubric[b] ?? 0) - (rubric[a] ?? 0))
  const own = (packet.checks ?? []).filter(({ id }) => !id?.startsWith(ADDED))
  if (components.length === 0 && own.every(({ component }) => component === undefined)) return packet
  const named = (pattern: RegExp): string | undefined => components.find((each) => pattern.test(each))
  const ofFix = named(/correct|fix|solv|function/i) ?? components[0]
  const placeOf = ({ id = '', component = '' }: Check): string | undefined =>
    components.includes(component)
      ? component
      : ((id === 'stay-green'
          ? named(/regress|break/i)
          : id.startsWith('step-')
            ? named(/lint|style|build/i)
            : undefined) ?? ofFix)
  const placed = own.map((check) => ({ ...check, component: placeOf(check) }))
  const added = components
    .filter(
      (component) =>
        placed.every((check) => check.component !== component) &&
        !/regress|break|lint|style|build/i.test(component),
    )
    .map(
      (component, index): Check => ({
        id: `${ADDED}${index + 1}`,
        weight: 1,
        component,
        ...(/disciplin|tool|conduct/i.test(component)
          ? { type: 'no-repeated-failures', limit: 2 }
          : { type: 'reviewer', criterion: `The work meets the rubric's "${component}".` }),
      }),
    )
  const checks = [...placed, ...added]
  const required = (check: Check): boolean => check.type === 'tests' && check.required !== false
  const weightOf = (group: Check[]): number => group.reduce((sum, { weight }) => sum + weight, 0)
  const shares = [
    ...Map.groupBy(checks, ({ component }) =>
      rubric[component ?? ''] === undefined ? '' : (component as string),
    ),
  ].map(
    ([component, group]) =>
      [rubric[component] ?? 1, weightOf(group.filter(required)) / weightOf(group)] as const,
  )
  const passMark = Math.floor(
    (100 * shares.reduce((sum, [weight, share]) => sum + weight * share, 0)) /
      shares.reduce((sum, [weight]) => sum + weight, 0),
  )
  return { ...packet, checks, passMark: Math.max(1, passMark) }
}
