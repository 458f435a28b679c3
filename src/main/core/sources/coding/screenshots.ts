import { unescape as unescapeUrl } from 'node:querystring'
import { pathToFileURL } from 'node:url'
import { type CodingPacket, gradingDigest } from '#core/benchmark/tasks/coding-task.ts'
import { mediaTypeOf } from '#core/benchmark/traces/images.ts'
import { BadPatch } from '#core/lib/patches/patch.ts'
import { readInside, type Tree } from '#core/lib/patches/tree.ts'
import type { ScreenshotPlan } from '#shared/model/coding.ts'
import type { Screenshot } from '#shared/model/trace.ts'
import { treeToGrade } from './grade.ts'
import { inWorkspace } from './in-workspace.ts'
import type { LoadedCodingTask } from './loaded-task.ts'
import { BROWSER_FLAGS } from './probe.ts'
import type { SandboxContext } from './sandbox-context.ts'
import { shellWord } from './shorten.ts'

const LARGEST_IMAGE = 32 * 2 ** 20
const FLAGS = `${BROWSER_FLAGS} --hide-scrollbars --allow-file-access-from-files --virtual-time-budget=2000`

/** Photographs each of the task's pages without and with the patch, in the sandbox. */
export async function takeScreenshots(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  patch: string,
): Promise<Screenshot<string>[] | undefined> {
  const plans = codingTask.coding.kind === 'repository' ? codingTask.coding.screenshots : []
  if (plans.length === 0) return undefined
  const digest = gradingDigest(codingTask.packet as CodingPacket)
  const patched = await patchedTree(sandboxed, codingTask, patch)
  const shots: Screenshot<string>[] = []
  for (const [index, plan] of plans.entries()) {
    const before = await sandboxed.once(`before ${digest} ${index}`, () =>
      photograph(sandboxed, codingTask, codingTask.repo, plan),
    )
    const after = patch === '' ? before : patched && (await photograph(sandboxed, codingTask, patched, plan))
    shots.push({ name: plan.name, before, after })
  }
  return shots
}

async function patchedTree(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  patch: string,
): Promise<Tree | null> {
  try {
    return (await treeToGrade(sandboxed, codingTask, patch)).tree
  } catch (error) {
    if (error instanceof BadPatch) return null
    throw error
  }
}

/** `null` if the page can't be built or shown. */
function photograph(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  tree: Tree,
  { page, width, height, build }: ScreenshotPlan,
): Promise<string | null> {
  return inWorkspace(sandboxed, codingTask, tree, async (box) => {
    const { limits } = codingTask.coding
    if (build && (await box.run({ command: build, limits })).exit !== 0) return null
    const out = box.beside('shot')
    const url = new URL(page, `${pathToFileURL(box.workspace)}/`)
    if (
      url.protocol === 'file:' &&
      !readInside(box.workspace, unescapeUrl(page.replace(/[?#].*/, '')), LARGEST_IMAGE)
    )
      return null
    const command = `"$HOLDFAST_CHROMIUM" ${FLAGS} --window-size=${width},${height} --screenshot=${shellWord(`${out}/page.png`)} ${shellWord(url.href)}`
    await box.run({ command, limits, writable: [out] })
    const image = readInside(out, 'page.png', LARGEST_IMAGE)?.content
    return image && mediaTypeOf(image) === 'image/png'
      ? `data:image/png;base64,${image.toString('base64')}`
      : null
  })
}
