import type { StoredImage } from '#core/benchmark/traces/images.ts'
import { type Block, type BriefDocument, heading } from './blocks.ts'
import { howToVerify, limits, signOff } from './closing.ts'
import type { BriefContent } from './content.ts'
import { corrected } from './correction.ts'
import { costAgainstQuality } from './cost.ts'
import { howTheyFail } from './failures.ts'
import { figuresInFull } from './figures-in-full.ts'
import { firstPage } from './first-page.ts'
import { controls, method } from './method.ts'
import { months } from './months.ts'
import { examples, reviewedPasses, tasksByModel } from './reviews.ts'
import { seals } from './seals.ts'
import { changes } from './since.ts'
import { strengths } from './strengths.ts'

const DETAIL = [corrected, costAgainstQuality, strengths, howTheyFail, reviewedPasses]
const HISTORY = [tasksByModel, changes, months]
const APPENDIX = [figuresInFull, controls, method, seals, limits, signOff, howToVerify]

/** Any release may change what this writes, but for the table of results, which stays the first table. */
export function composeBrief(content: BriefContent, pictures: Map<string, StoredImage>): BriefDocument {
  const title = content.anonymous
    ? 'Model evaluation brief'
    : `${content.evidence.suite.title}: model evaluation brief`
  const write = (sections: ((content: BriefContent) => Block[])[]): Block[] =>
    sections.flatMap((each) => each(content))
  const [opening, ...rest] = [
    ...write(DETAIL),
    ...examples(content, pictures),
    ...write(HISTORY),
    { ...heading('Appendix'), isAppendix: true },
    ...write(APPENDIX),
  ]
  return {
    title,
    isConfidential: content.evidence.owner !== undefined,
    blocks: [...firstPage(content, title), { ...opening, newPage: true } as Block, ...rest],
  }
}
