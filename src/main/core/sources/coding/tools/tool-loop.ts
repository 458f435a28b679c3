import { z } from 'zod'
import { diffTrees } from '#core/lib/patches/patch.ts'
import type { Box } from '#core/lib/sandbox/sandbox.ts'
import { describeStop } from '#core/lib/sandbox/supervise.ts'
import type { ReconstructionTask, RepositoryTask } from '#shared/model/coding.ts'
import { counted } from '#shared/text/display.ts'
import type { Episode } from '../episode.ts'
import type { LoadedCodingTask } from '../loaded-task.ts'
import { queryTool } from '../reconstruction/query.ts'
import type { SandboxContext } from '../sandbox-context.ts'
import { shellWord, shortened } from '../shorten.ts'
import { fileTools } from './file-tools.ts'
import { defineTool, type Tool, type ToolResult } from './tool.ts'
import { snapshotsOf } from './workspace.ts'

type WithTools = RepositoryTask | ReconstructionTask

const LINES_OF_OUTPUT = 240
const MOST_IDLE_REPLIES = 3
const MOST_CALLS_IN_A_REPLY = 50

/** Lets the model work in the box, which holds only `repo/`, until it submits or reaches a limit. */
export async function playWithTools(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask<WithTools>,
  box: Box,
  episode: Episode,
): Promise<void> {
  const { coding } = codingTask
  const snapshots = snapshotsOf(box.workspace, codingTask)
  let isSubmitted = false
  const submit = defineTool({
    name: 'submit',
    description: 'Ends the attempt. The workspace is graded as it stands.',
    input: z.object({
      summary: z
        .string()
        .describe('For the reviewer: what was wrong, what you changed, and how you checked it'),
    }),
    use({ summary }) {
      episode.output = summary
      isSubmitted = true
      return { text: 'Submitted.' }
    },
  })
  const query = coding.kind === 'reconstruction' ? [queryTool(sandboxed, { ...codingTask, coding })] : []
  const tools = [...fileTools(box.workspace, snapshots), runTool(box, coding, episode), ...query, submit]
  const definitions = tools.map(({ use: _, ...definition }) => definition)
  episode.steps.push(
    { role: 'system', text: instructionsFor(coding) },
    { role: 'user', text: codingTask.packet.prompt ?? '' },
  )

  for (let idle = 0; ; ) {
    const reply = await episode.turn(definitions)
    if (!reply) return
    idle = reply.toolCalls.length > 0 ? 0 : idle + 1
    if (idle === MOST_IDLE_REPLIES) {
      episode.output = reply.text
      return void episode.end('gave-up', 'It stopped using tools without submitting')
    }
    if (idle > 0)
      episode.steps.push({ role: 'user', text: 'Go on with a tool, or call submit if you have finished.' })
    for (const [index, { id, name, input }] of reply.toolCalls.entries()) {
      const tool = tools.find((each) => each.name === name)
      const {
        text = '',
        failure,
        seconds = 0,
      } = index >= MOST_CALLS_IN_A_REPLY
        ? ({ failure: `A reply may make at most ${MOST_CALLS_IN_A_REPLY} calls.` } as ToolResult)
        : ((await tool?.use(input)) ?? {
            failure: `There is no such tool. Use: ${tools.map((each) => each.name).join(', ')}.`,
          })
      episode.steps.push({
        role: 'tool',
        tool: name,
        toolCallId: id ?? undefined,
        text: [text, failure].filter(Boolean).join('\n'),
        failure,
      })
      episode.spend(seconds)
      if (name === 'run' || name === 'edit') episode.setPatch(diffTrees(codingTask.repo, snapshots.take()))
      if (isSubmitted || episode.isOutOfTime()) return
    }
  }
}

function runTool(box: Box, { limits: usual }: WithTools, episode: Episode): Tool {
  return defineTool({
    name: 'run',
    description:
      'Runs a Bash command at the top of the workspace. Every process that it starts is ended with it.',
    input: z.object({ command: z.string().max(30_000) }),
    async use({ command }) {
      if (command.includes('\0')) return { failure: 'A command cannot hold a NUL character.' }
      const limits = { ...usual, seconds: Math.min(usual.seconds, episode.secondsLeft()) }
      const { exit, stopped, stdout, seconds } = await box.run({
        command: `exec /bin/bash -c ${shellWord(command)} bash 2>&1`,
        limits,
      })
      if (stopped === 'time' && limits.seconds < usual.seconds)
        episode.playback.cut = { step: episode.steps.length, seconds: limits.seconds }
      const failure = stopped ? describeStop(stopped, limits) : exit === 0 ? undefined : `Exit code ${exit}`
      const text = shortened(box.tidy(stdout).trimEnd(), LINES_OF_OUTPUT)
      // A timer can fire a hair early, which must not leave a sliver of the budget.
      return {
        text: text || (failure ? '' : 'No output.'),
        failure,
        seconds: stopped === 'time' ? Math.max(seconds, limits.seconds) : seconds,
      }
    },
  })
}

function instructionsFor(coding: WithTools): string {
  return [
    'You are working in a workspace with no network. Use the tools, then call submit.',
    ...briefingFor(coding),
  ].join(' ')
}

/** What a model and an agent alike are told of the grading and the budget. */
export function briefingFor(coding: WithTools): string[] {
  const { budgets, test } = coding
  const grading =
    coding.kind === 'repository'
      ? [
          'Hidden tests grade your work in a fresh copy. Changes to tests and their runner are dropped there, unless the task asks for them.',
        ]
      : [
          'You can query the reference program, but not read it, and it is absent at grading.',
          coding.build && `Your work is built with \`${coding.build.trim()}\`.`,
          `It is installed with \`${coding.install.trim()}\` and started with \`${coding.run.trim()}\`. Hidden tests compare its exit codes, output and files with the reference's.`,
        ]
  return [
    test && `You can try your work with \`${test.trim()}\`.`,
    ...grading,
    `You have ${counted(budgets.steps, 'reply', 'replies')}, ${counted(budgets.tokens, 'token')} and ${counted(budgets.seconds, 'second')}.`,
  ].flatMap((sentence) => sentence || [])
}
