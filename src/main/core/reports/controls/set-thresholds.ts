import { refuseMistakes } from '#core/benchmark/suites/mistakes.ts'
import { reviseSuite } from '#core/benchmark/suites/revise.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import type { Params } from '#shared/api/index.ts'
import { THRESHOLDS, thresholdFault } from '#shared/model/controls.ts'

/** Whatever else the suite keeps under `controls` stays. */
export function setThresholds(
  tx: WriteDb,
  { suite: id, thresholds }: Params<'controls.setThresholds'>,
): void {
  const suite = requireSuite(tx, id)
  const controls = { ...suite.controls }
  const mistakes = Object.entries(thresholds).flatMap(([field, value]) => {
    const isReset = value === null && (Object.hasOwn(THRESHOLDS, field) || Object.hasOwn(controls, field))
    const message = isReset ? null : thresholdFault(field, value)
    if (message) return { field, message }
    if (isReset) delete controls[field]
    else controls[field] = value
    return []
  })
  if (Number(controls.pilotAt) > Number(controls.recommendAt ?? THRESHOLDS.recommendAt.fallback))
    mistakes.push({ field: 'pilotAt', message: 'must not be above recommendAt' })
  refuseMistakes(mistakes)
  reviseSuite(tx, { ...suite, controls }, [])
}
