import { z } from 'zod'
import { foldersOf, isPlainPath, readInside, walk } from '#core/lib/patches/tree.ts'
import type { ReconstructionTask } from '#shared/model/coding.ts'
import type { LoadedCodingTask } from '../loaded-task.ts'
import { quotedStretch } from '../quoting.ts'
import type { SandboxContext } from '../sandbox-context.ts'
import { shellWord, shortened } from '../shorten.ts'
import { defineTool, type Tool, type ToolResult } from '../tools/tool.ts'
import { withReference } from './reference.ts'

const FILES_SHOWN = 20
// Through these a process can reach its own program.
const SELF = /\bproc\b[/\\]|[/\\]proc\b|\bdev[/\\.]+fd\b/

export function queryTool(sandboxed: SandboxContext, codingTask: LoadedCodingTask<ReconstructionTask>): Tool {
  return defineTool({
    name: 'query',
    description:
      'Runs the reference program in a new folder, once for each of runs, in order. Shows its output and the files afterwards.',
    input: z.object({
      runs: z
        .array(z.object({ args: z.array(z.string().max(10_000)).max(200), stdin: z.string().optional() }))
        .min(1)
        .max(20),
      files: z
        .array(z.object({ path: z.string(), content: z.string() }))
        .max(FILES_SHOWN)
        .optional()
        .describe('Written first'),
    }),
    use({ runs, files = [] }): Promise<ToolResult> | ToolResult {
      const paths = files.map(({ path }) => path)
      const words = runs.flatMap(({ args }) => args)
      if (!paths.every(isPlainPath) || paths.flatMap(foldersOf).some((folder) => paths.includes(folder)))
        return { failure: 'Each file needs a relative path of its own.' }
      if (words.some((word) => word.includes('\0')))
        return { failure: 'An argument cannot hold a NUL character.' }
      if (
        [...words, ...runs.map(({ stdin }) => stdin ?? ''), ...files.map(({ content }) => content)].some(
          (text) => SELF.test(text),
        )
      )
        return { failure: 'A query may not mention /proc or /dev/fd.' }
      return withReference(sandboxed, codingTask, async (run, { workspace }) => {
        const began = performance.now()
        const { steps, stopped } = await run({
          files: Object.fromEntries(files.map(({ path, content }) => [path, content])),
          steps: runs.map(({ args, stdin = '' }) => ({ args, stdin })),
          keep: [],
        })
        const seconds = (performance.now() - began) / 1000
        const outputs = steps
          .flat()
          .map(({ exit, stdout, stderr }, index) =>
            [
              `$ reference ${runs[index]?.args.map(shellWord).join(' ')}`.trim(),
              `exit: ${exit}`,
              `stdout: ${JSON.stringify(stdout)}`,
              `stderr: ${JSON.stringify(stderr)}`,
            ].join('\n'),
          )
        const left = walk(workspace)
          .take(FILES_SHOWN)
          .map(
            ({ path }) =>
              [path, String(readInside(workspace, path, 2 ** 16)?.content ?? '[not shown]')] as const,
          )
          .toArray()
        const shown = [
          ...steps.flat().flatMap(({ stdout, stderr }) => [stdout ?? '', stderr ?? '']),
          ...left.map(([, content]) => content),
        ]
        if (quotesSource(codingTask, shown.join('\n')))
          return { failure: "The output was withheld, because it quotes the reference's source.", seconds }
        const text = [
          ...outputs,
          ...left.map(([path, content]) => `file ${path}: ${JSON.stringify(content)}`),
        ].join('\n\n')
        return { text: shortened(text, 400, 8000), failure: stopped ?? undefined, seconds }
      })
    },
  })
}

// A usage message is in the source too, so only a long stretch of it counts.
function quotesSource({ reference }: LoadedCodingTask, output: string): boolean {
  return reference
    .values()
    .some(({ content }) => quotedStretch(String(content), output, (line) => /[;{}=]/.test(line)) !== null)
}
