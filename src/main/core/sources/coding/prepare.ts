import { isCoding } from '#core/benchmark/tasks/coding-task.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { currentTasks } from '#core/benchmark/tasks/tasks.ts'
import { writeTree } from '#core/lib/patches/tree.ts'
import { describeStop } from '#core/lib/sandbox/supervise.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { PreparationStep } from '#shared/api/coding.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Preparation } from '#shared/model/coding.ts'
import { isOffline, OFFLINE } from '../providers/store.ts'
import { type LoadedCodingTask, loadCodingTask } from './loaded-task.ts'
import { findPrepared, keepPrepared, preparationKey } from './prepared.ts'
import { openSandboxContext, refuseMissingPrograms, type SandboxContext } from './sandbox-context.ts'

const LIMITS = { seconds: 1800, memoryMb: 8192, outputKb: 16_384 }
// How to reach a registry. No token is passed on.
const NETWORK_SETTINGS =
  /^((https?|no|all)_proxy|npm_config_registry|pip_index_url|pip_cert|uv_(default_)?index(_url)?|goproxy|gosumdb|gonosumdb|cargo_http_cainfo|ssl_cert_(file|dir)|node_extra_ca_certs|(requests|curl)_ca_bundle)$/i
const CERTIFICATES = /cert|ca_bundle/i

/** Lists a suite's preparations, and runs those whose keys are approved. An approval is thus for one exact command and lockfile. */
export async function prepareSuite(
  job: Job,
  { suite, approved }: Params<'suites.prepare'>,
): Promise<PreparationStep[]> {
  const { db } = job.vault
  const tasks = currentTasks(db, requireSuite(db, suite).id).flatMap(({ id, packet }) =>
    isCoding(packet) && packet.coding.prepare ? [{ id, packet, prepare: packet.coding.prepare }] : [],
  )
  if (tasks.length === 0) return []
  const sandboxed = await openSandboxContext(job)
  try {
    refuseMissingPrograms(
      sandboxed,
      tasks.map(({ packet }) => packet),
    )
    const steps = new Map<string, PreparationStep>()
    for (const { id, packet, prepare } of tasks) {
      const step = await prepareTask(job, sandboxed, loadCodingTask(db, packet), prepare, approved)
      steps.set(step.key, { ...step, tasks: [...(steps.get(step.key)?.tasks ?? []), id] })
    }
    return [...steps.values()]
  } finally {
    await sandboxed.sandbox.close()
  }
}

/** Runs a task's preparation if it is approved and still due. */
export async function prepareTask(
  job: Job,
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  prepare: Preparation,
  approved: string[] | 'all',
): Promise<Omit<PreparationStep, 'tasks'>> {
  const toolchain = await sandboxed.versions(codingTask.programs)
  const key = preparationKey({ ...codingTask.packet, coding: codingTask.coding }, toolchain)
  if (findPrepared(sandboxed.db, key) === undefined && (approved === 'all' || approved.includes(key)))
    await sandboxed.once(`install ${key}`, () => install(job, sandboxed, codingTask, prepare, key))
  return { key, ...prepare, toolchain, prepared: findPrepared(sandboxed.db, key) !== undefined }
}

async function install(
  job: Job,
  sandboxed: SandboxContext,
  { repo, programs }: LoadedCodingTask,
  prepare: Preparation,
  key: string,
): Promise<void> {
  if (isOffline(sandboxed.db))
    throw new HoldfastError('blocked', { ...OFFLINE, message: `Nothing was installed. ${OFFLINE.message}` })
  job.progress({ label: `Running ${prepare.command}`, done: 0, total: 0 })
  const settings = Object.entries(process.env).filter(([name]) => NETWORK_SETTINGS.test(name)) as [
    string,
    string,
  ][]
  await sandboxed.sandbox.withBox({ programs }, async (box) => {
    // Only the preparation's inputs are copied in, since this command can reach the network.
    writeTree(
      box.workspace,
      repo.entries().filter(([path]) => prepare.inputs.includes(path)),
    )
    const { exit, stopped, stdout } = await box.run({
      command: `exec 2>&1\n${prepare.command}`,
      limits: LIMITS,
      network: true,
      env: Object.fromEntries(settings),
      readable: settings.filter(([name, path]) => CERTIFICATES.test(name) && path).map(([, path]) => path),
    })
    if (exit !== 0) {
      const cause = stopped ? describeStop(stopped, LIMITS) : `It exited with ${exit}.`
      throw new HoldfastError(
        'bad-input',
        `"${prepare.command}" failed, and nothing was kept. ${cause}\n${box.tidy(stdout).slice(-2000).trim()}`,
      )
    }
    keepPrepared(sandboxed.db, key, prepare, box.workspace, job)
  })
}
