import { diffTrees } from '#core/lib/patches/patch.ts'
import { textEntry } from '#core/lib/patches/tree.ts'
import type { PhasedTask } from '#shared/model/coding.ts'
import type { Grading, PhaseAttempt } from '#shared/model/playback.ts'
import { counted } from '#shared/text/display.ts'
import type { Episode } from '../episode.ts'
import { gradeCandidate } from '../grade-candidate.ts'
import type { LoadedCodingTask } from '../loaded-task.ts'
import type { SandboxContext } from '../sandbox-context.ts'
import { feedbackOn, resultsFrom } from './feedback.ts'

/** Returns the grading of the last attempt, if there was one. */
export async function playPhases(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask<PhasedTask>,
  episode: Episode,
): Promise<Grading | undefined> {
  const { coding, repo } = codingTask
  const attempts: PhaseAttempt[] = []
  episode.playback.attempts = attempts
  episode.steps.push(
    { role: 'system', text: instructionsFor(coding) },
    { role: 'user', text: codingTask.packet.prompt ?? '' },
  )
  let phase = 0
  let inPhase = 0
  let tree = repo
  let grading: Grading | undefined
  for (let made = 1; ; made++) {
    const reply = await episode.turn()
    if (!reply) return grading
    episode.output = reply.text
    const code = codeIn(reply.text)
    inPhase += 1
    let feedback = 'That reply held no complete code block, so nothing was tested.'
    if (code !== null) {
      const next = new Map(repo).set(coding.file, textEntry(code))
      episode.setPatch(diffTrees(repo, next))
      grading = await gradeCandidate(sandboxed, codingTask, episode.patch)
      const results = resultsFrom(coding, phase, grading.results)
      attempts.push({ step: episode.steps.length - 1, results, diff: diffTrees(tree, next) })
      tree = next
      feedback = [grading.obstacle, feedbackOn(coding, results)].filter(Boolean).join('\n\n')
      if (results.at(-1)?.violations.length === 0) {
        episode.steps.push({ role: 'user', text: feedback })
        return grading
      }
      if (results.length > 1) [phase, inPhase] = [phase + results.length - 1, 0]
    }
    const left = Math.min(coding.attempts.perPhase - inPhase, coding.attempts.total - made)
    // Meeting a new phase's rules for the first time is the task's design, but it is a failed round all the same.
    episode.steps.push({
      role: 'user',
      text: `${feedback}\n\n${counted(left, 'attempt')} left in this phase.`,
      failure: `Attempt ${made} did not pass phase ${phase + 1}`,
    })
    if (left === 0) {
      episode.end(
        'step-limit',
        made === coding.attempts.total
          ? `It used all ${counted(made, 'attempt')}`
          : `It used its ${counted(inPhase, 'attempt')} in phase ${phase + 1}`,
      )
      return grading
    }
  }
}

function instructionsFor({ file, allowedImports, attempts, phases }: PhasedTask): string {
  const imports =
    allowedImports &&
    (allowedImports.length > 0
      ? `It may import only: ${allowedImports.join(', ')}.`
      : 'It may import nothing.')
  return [
    `Reply with the whole of ${file} in one fenced code block.`,
    imports,
    `It is tested in ${counted(phases.length, 'phase')}. Each adds rules that the task does not state, and earlier rules stay in force.`,
    `After each reply you are told which scopes it violates. You have ${counted(attempts.perPhase, 'attempt')} in a phase, and ${attempts.total} in all.`,
  ]
    .filter(Boolean)
    .join(' ')
}

/** The last block that is at least half as long as the longest: a revision may follow a draft, and a usage example the code. */
function codeIn(text: string): string | null {
  const blocks: string[] = []
  let fence = ''
  let lines = [] as string[]
  for (const line of text.split(/\r?\n/)) {
    if (!fence) [fence = '', lines] = [/^ {0,3}(`{3,}|~{3,})[^`]*$/.exec(line)?.[1], []]
    else if (line.trim().startsWith(fence) && /^(`+|~+)$/.test(line.trim())) {
      blocks.push(`${lines.join('\n')}\n`)
      fence = ''
    } else lines.push(line)
  }
  const longest = blocks.reduce((most, { length }) => Math.max(most, length), 0)
  return blocks.findLast(({ length }) => length >= longest / 2) ?? null
}
