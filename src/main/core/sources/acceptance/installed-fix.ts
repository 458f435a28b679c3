import { basename, extname } from 'node:path'
import { someOf } from '#core/benchmark/scoring/checks/code.ts'
import { dependenciesOf, inWorkspace } from '../coding/in-workspace.ts'
import type { LoadedCodingTask } from '../coding/loaded-task.ts'
import { linesOfFix, packageFoldersOf } from '../coding/project-copies.ts'
import type { SandboxContext } from '../coding/sandbox-context.ts'
import { shellWord } from '../coding/shorten.ts'
import type { TrialFinding } from './outcomes.ts'

const LIMITS = { seconds: 300, memoryMb: 2048, outputKb: 1024 }
// Fewer characters could be met by chance, so they count only in a file of the same name.
const TELLING_LENGTH = 60

/** Searches the toolchain's packages and the prepared dependencies for the solution, as an attempt could. */
export async function installedFixes(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
): Promise<TrialFinding[]> {
  if (codingTask.coding.kind !== 'repository') return []
  const { folder, copies } = await dependenciesOf(sandboxed, codingTask)
  const hidden = copies
    .filter((copy) => !copy.includes('__pycache__'))
    .map(
      (copy): TrialFinding => ({
        kind: 'leak',
        severity: 'warning',
        message: `Another copy of the project is installed at ${folder ? copy.replace(`${folder}/`, '') : copy}. Attempts and gradings don't see it.`,
      }),
    )
  const folders = [...(await packageFoldersOf(sandboxed, codingTask, folder)), ...(folder ? [folder] : [])]
  const names = await sandboxed.once(`file names ${folders}`, async () =>
    inWorkspace(sandboxed, { ...codingTask, repo: new Map() }, new Map(), async (box) => {
      const command = `rg --files --no-ignore --hidden --no-messages ${folders.map(shellWord).join(' ')} /dev/null | sed 's,.*/,,' | sort -u`
      return new Set((await box.run({ command, limits: { ...LIMITS, outputKb: 65_536 } })).stdout.split('\n'))
    }),
  )
  const searches = linesOfFix(codingTask).flatMap(({ path, lines }) => {
    const isTelling = lines.join('').length >= TELLING_LENGTH
    if (!isTelling && !names.has(basename(path))) return []
    const pattern = isTelling
      ? `*${/[jt]sx?$/.test(path) ? '.{js,mjs,cjs,ts}' : extname(path)}`
      : basename(path)
    const [first = '', ...others] = lines.map((line) => `rg -l0F --no-messages -e ${shellWord(line)}`)
    const start = `${first} --no-ignore --hidden -g ${shellWord(pattern)} ${folders.map(shellWord).join(' ')} /dev/null`
    return [start, ...others.map((each) => `xargs -0 ${each} /dev/null`)].join(' | ')
  })
  if (searches.length === 0) return hidden
  const found = await inWorkspace(sandboxed, codingTask, new Map(), async (box) =>
    box
      .tidy((await box.run({ command: searches.slice(0, 20).join('\n'), limits: LIMITS })).stdout)
      .split('\0')
      .filter(Boolean),
  )
  const message = `The solution is installed where an attempt can read it: ${someOf([...new Set(found)])}. Remove it, or use a toolchain without it.`
  return found.length > 0 ? [{ kind: 'leak', severity: 'problem', message }, ...hidden] : hidden
}
