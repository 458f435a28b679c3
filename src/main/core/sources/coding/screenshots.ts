import { unescape as unescapeUrl } from 'node:querystring'
import { pathToFileURL } from 'node:url'
import { type CodingPacket, gradingDigest } from '#core/benchmark/tasks/coding-task.ts'
import { mediaTypeOf } from '#core/benchmark/traces/images.ts'
import { BadPatch } from '#core/lib/patches/patch.ts'
import { readInside, type Tree } from '#core/lib/patches/tree.ts'
import type { ScreenshotPlan } from '#shared/model/coding.ts'
import type { Screenshot } from '#shared/model/trace.ts'
import { treeToGrade } from './grade.ts'
import type { Kit } from './kit.ts'
import { inWorkspace, type Lab } from './lab.ts'
import { shellWord } from './shorten.ts'

const LARGEST_IMAGE = 32 * 2 ** 20
// Chromium's own sandbox can't start inside ours, which confines it instead.
const FLAGS =
  '--headless --no-sandbox --disable-gpu --hide-scrollbars --allow-file-access-from-files --virtual-time-budget=2000'

/** Photographs each of the task's pages without and with the patch, in the sandbox. */
export async function takeScreenshots(
  lab: Lab,
  kit: Kit,
  patch: string,
): Promise<Screenshot<string>[] | undefined> {
  const plans = kit.coding.kind === 'repository' ? kit.coding.screenshots : []
  if (plans.length === 0) return undefined
  const digest = gradingDigest(kit.packet as CodingPacket)
  const patched = patchedTree(kit, patch)
  const shots: Screenshot<string>[] = []
  for (const [index, plan] of plans.entries()) {
    const before = await lab.once(`before ${digest} ${index}`, () => photograph(lab, kit, kit.repo, plan))
    const after = patch === '' ? before : patched && (await photograph(lab, kit, patched, plan))
    shots.push({ name: plan.name, before, after })
  }
  return shots
}

function patchedTree(kit: Kit, patch: string): Tree | null {
  try {
    return treeToGrade(kit, patch).tree
  } catch (error) {
    if (error instanceof BadPatch) return null
    throw error
  }
}

/** `null` if the page can't be built or shown. */
function photograph(
  lab: Lab,
  kit: Kit,
  tree: Tree,
  { page, width, height, build }: ScreenshotPlan,
): Promise<string | null> {
  return inWorkspace(lab, kit, tree, async (box) => {
    const { limits } = kit.coding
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
