import type { BriefStatus } from '#shared/api/briefs.ts'
import type { Leaderboard } from '#shared/model/leaderboard.ts'
import type { Evidence } from '../evidence.ts'
import { controls, method } from './assurance.ts'
import type { BriefDocument } from './blocks.ts'
import { contact, howToVerify, limits, signOff } from './closing.ts'
import { changes, comparison } from './comparison.ts'
import { corrected } from './correction.ts'
import { findingsOf } from './findings.ts'
import { firstPage } from './first-page.ts'
import { months } from './months.ts'
import { representativeTraces, rubric, taskMix } from './tasks.ts'

const SECTIONS = [
  corrected,
  comparison,
  changes,
  months,
  representativeTraces,
  taskMix,
  rubric,
  controls,
  method,
  signOff,
  limits,
  contact,
  howToVerify,
]

/** Pure, and free of Node. Verifying runs it again, so what it gives for a released format must never change. */
export function composeBrief(
  evidence: Evidence,
  leaderboard: Leaderboard,
  anonymous = false,
): BriefDocument & { status: BriefStatus } {
  const findings = findingsOf(evidence, leaderboard, anonymous)
  const title = anonymous ? 'Model evaluation brief' : `${evidence.suite.title}: model evaluation brief`
  return {
    title,
    status: findings.status,
    blocks: [...firstPage(findings, title), ...SECTIONS.flatMap((each) => each(findings))],
  }
}
