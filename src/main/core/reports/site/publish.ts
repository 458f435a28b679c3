import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { namesIn } from '#core/lib/files/names-in.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import { scanTraces } from '#core/review/findings/scan.ts'
import { readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { PublishedSite } from '#shared/api/suites.ts'
import { writeBundle } from './bundle.ts'
import { indexPage } from './index-page.ts'
import { planSite, type SitePlan } from './plan.ts'
import { type PublicTrace, readPublicTrace, storedImages } from './public-trace.ts'
import { bundleName, taskPage } from './task-page.ts'

const MARKER = '.holdfast-site'
const FOLDERS = ['tasks', 'bundles', 'images']

export function publishSite(job: Job, params: Params<'suites.publish'>): Promise<PublishedSite> {
  const out = resolvePath(params.out)
  scanTraces(job, { suite: params.suite, passesOnly: true })
  // One snapshot, so that what is written is exactly what the gate saw.
  return job.vault.db.longSnapshot(async (db) => {
    const plan = planSite(db, params.suite, job)
    prepareFolder(out)
    for (const [index, task] of plan.tasks.entries()) {
      job.progress({ label: 'Writing pages', done: index, total: plan.tasks.length })
      await writeTask(db, out, plan, task)
    }
    writeFileSync(join(out, 'index.html'), indexPage({ ...plan, publishedAt: job.clock().toISOString() }))
    const traces = plan.tasks.reduce((sum, task) => sum + task.traces, 0)
    return {
      out,
      tasks: plan.tasks.length,
      traces,
      holdouts: plan.holdouts.length,
      withheld: [...plan.withheld],
    }
  })
}

/** An earlier site is cleared, because a task that it showed may since have become a holdout. */
function prepareFolder(out: string): void {
  if (namesIn(out).some((name) => !name.startsWith('.')) && !existsSync(join(out, MARKER))) {
    throw new HoldfastError(
      'bad-input',
      `${out} is not empty. The site needs a new folder, or that of an earlier site.`,
    )
  }
  for (const name of [...FOLDERS, 'index.html']) rmSync(join(out, name), { recursive: true, force: true })
  for (const name of FOLDERS) mkdirSync(join(out, name), { recursive: true })
  writeFileSync(
    join(out, MARKER),
    'Holdfast replaces index.html, tasks, bundles and images when it publishes here again.\n',
  )
}

async function writeTask(
  db: ReadDb,
  out: string,
  plan: SitePlan,
  task: SitePlan['tasks'][number],
): Promise<void> {
  const traces: PublicTrace[] = []
  for (const [index, traceId] of task.traceIds.entries()) {
    const trace = readPublicTrace(db, traceId)
    if (plan.withheld.has(traceId)) {
      traces.push({ ...trace, content: null })
      continue
    }
    await writeBundle(db, join(out, bundleName(task, index)), task.packet, trace, trace.content)
    const screenshot = storedImages(trace.content).at(-1)
    if (screenshot) writeFileSync(join(out, 'images', screenshot.name), readBlob(db, screenshot.blob))
    traces.push(trace)
  }
  writeFileSync(join(out, 'tasks', `${task.slug}.html`), taskPage(plan, task, traces))
}
