import { controls, method } from './assurance.ts'
import type { BriefDocument } from './blocks.ts'
import { contact, howToVerify, limits, signOff } from './closing.ts'
import { changes, comparison } from './comparison.ts'
import type { BriefContent } from './content.ts'
import { corrected } from './correction.ts'
import { findings } from './findings.ts'
import { firstPage } from './first-page.ts'
import { months } from './months.ts'
import { representativeTraces, rubric, taskMix } from './tasks.ts'

const SECTIONS = [
  corrected,
  comparison,
  findings,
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

/** Any release may change what this writes, but for the table of results, which stays the first table. */
export function composeBrief(content: BriefContent): BriefDocument {
  const title = content.anonymous
    ? 'Model evaluation brief'
    : `${content.evidence.suite.title}: model evaluation brief`
  return { title, blocks: [...firstPage(content, title), ...SECTIONS.flatMap((each) => each(content))] }
}
