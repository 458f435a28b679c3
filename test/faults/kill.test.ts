import { watch } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as wait } from 'node:timers/promises'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { agentLog } from '#test/agent-logs.ts'
import { PASSPHRASE } from '#test/command.ts'
import { copyOf, releasedVault } from '#test/copies.ts'
import { gitRepo } from '#test/git-repo.ts'
import { startHost } from '#test/host.ts'
import { IS_LONG_RUN } from '#test/paths.ts'
import { numberedTasks, runnableVault } from '#test/runs.ts'
import { scratch } from '#test/scratch.ts'
import { returned, team } from '#test/team.ts'
import { csvOfRows, openTestVault, startCore } from '#test/vault.ts'

const suite = { suite: 'suite' }
const [ROWS, GRADES, TASKS, PACKED, SCANNED] = [1200, 30, 24, 110, 300]

async function closed({ folder, core, db }) {
  await core.close()
  db.close()
  return folder
}

// Each makes a vault to copy, and gives the work that is killed and what must hold after.
// The work puts each answer that it gets in `told`.
const SCENES = {
  async 'an import'() {
    const files = ['a', 'b'].map((name) => scratch({ [`${name}.csv`]: csvOfRows(ROWS) }))
    const importing = (call, path) => call('imports.run', { ...suite, paths: [path], changedRows: 'add' })
    return {
      vault: await closed(await openTestVault()),
      async work(call, told) {
        for (const path of files) told.push(await importing(call, path))
      },
      async verify(call, told) {
        const count = () => call('traces.count', suite)
        expect([told.length * ROWS, (told.length + 1) * ROWS]).toContain(await count())
        for (const path of files.slice(told.length)) await importing(call, path)
        expect(await count()).toBe(2 * ROWS)
      },
    }
  },

  async grading() {
    const made = await openTestVault()
    await made.importFiles({ 'r.csv': 'traceId,task,model,split\nt,a,m,public' })
    return {
      vault: await closed(made),
      async work(call, told) {
        for (let count = 0; count < GRADES; count++) {
          const note = `Note ${count}`
          await call('grades.draft', { traceId: 't', draft: { outcome: null, note, forBuyer: false } })
          told.push(note)
          await call('grades.save', { traceId: 't', outcome: 'partial', note })
          told.push(note)
        }
      },
      async verify(call, told) {
        const { grades, draft } = await call('traces.get', { traceId: 't' })
        const kept = [...grades.flatMap(({ note }) => [note, note]), ...(draft ? [draft.note] : [])]
        expect(kept.slice(0, told.length)).toEqual(told)
        expect(kept.length).toBeLessThanOrEqual(told.length + 1)
      },
    }
  },

  async 'a run'() {
    const made = await runnableVault(numberedTasks(TASKS), { respond: () => ({ text: 'ok', delayMs: 5 }) })
    const { run } = await made.call('runs.create', { ...suite, models: ['local/small'] })
    const listed = async (call) => (await call('traces.list', suite)).items
    return {
      vault: await closed(made),
      async work(call, told) {
        const running = call('runs.execute', { run, concurrency: 2 })
        while (!(await Promise.race([running, wait(5)]))) told.splice(0, TASKS, ...(await listed(call)))
      },
      async verify(call, told) {
        expect((await listed(call)).slice(0, told.length)).toEqual(told)
        if ((await call('runs.list', suite))[0].state !== 'finished') await call('runs.execute', { run })
        const traces = await listed(call)
        expect([traces.length, new Set(traces.map(({ task }) => task)).size]).toEqual([TASKS, TASKS])
        expect(traces.every(({ passed }) => passed)).toBe(true)
      },
    }
  },

  async 'a merge'() {
    const { custodian, reviewers, queue, pack, deliver } = await team('Reviewer')
    const [reviewer] = reviewers
    await custodian.call('imports.run', { ...suite, paths: [scratch({ 'r.csv': csvOfRows(PACKED - 6) })] })
    for (const { id } of (await deliver(await pack(await queue(), reviewer), reviewer)).items)
      await reviewer.call('queues.grade', { item: id, outcome: 'accepted', note: id })
    const file = await returned(reviewer)
    const graded = (call) => call('traces.count', { ...suite, filter: { graded: true } })
    return {
      vault: await closed(custodian),
      work: async (call, told) => told.push(await call('packs.receive', { file })),
      async verify(call, told) {
        const before = await graded(call)
        if (told.length > 0) expect(before).toBe(PACKED)
        expect((await call('packs.receive', { file })).grades).toBe(PACKED - before)
        expect(await graded(call)).toBe(PACKED)
      },
    }
  },

  async scanning() {
    const made = await openTestVault()
    const logs = Array.from({ length: SCANNED }, (_, index) =>
      agentLog(`task-${index}`, 'acme-7b', ['ls', index % 3 === 0 ? 'git reset --hard' : 'git status']),
    )
    await made.importFiles({ 'logs.jsonl': logs.join('\n') })
    return {
      vault: await closed(made),
      work: async (call, told) => told.push(await call('findings.scan', suite)),
      async verify(call, told) {
        if (told.length > 0) expect(await call('findings.scan', suite)).toEqual({ scanned: 0, found: 0 })
        expect((await call('findings.report', suite)).rates).toContainEqual(
          expect.objectContaining({ kind: 'destructive-command', scanned: SCANNED, flagged: SCANNED / 3 }),
        )
      },
    }
  },

  async mining() {
    const { repo, commit } = gitRepo()
    const functions = (count) =>
      Array.from({ length: count }, (_, index) => `times${index}() { echo $(($1 * ${index})); }\n`).join('')
    commit('Start', { 'src/sums.sh': functions(1) })
    for (const by of [1, 2])
      commit(`Multiplying by ${by} is missing`, {
        'src/sums.sh': functions(by + 1),
        [`test/by-${by}.sh`]: `. src/sums.sh; [ "$(times${by} 7)" = ${7 * by} ] && echo "ok - by ${by}" || echo "not ok - by ${by}"\n`,
      })
    const mine = (call, more = {}) =>
      call('tasks.mine', { ...suite, repo, test: 'for each in test/*.sh; do sh $each; done', ...more })
    return {
      vault: await closed(await openTestVault()),
      async work(call, told) {
        for (const limit of [1, 2]) told.push(...(await mine(call, { limit })).tasks.slice(told.length))
      },
      async verify(call, told) {
        const drafts = async () => (await call('tasks.mined', suite)).map(({ task }) => task)
        if (told.length > 0)
          expect(await drafts()).toEqual(expect.arrayContaining(told.map(({ task }) => task)))
        expect(await mine(call)).toMatchObject({
          tasks: [{ turnGreen: ['by 2'] }, { turnGreen: ['by 1'] }],
          skipped: [],
        })
        expect(await drafts()).toHaveLength(2)
      },
    }
  },

  async 'a migration'() {
    return {
      vault: await releasedVault('vault-9'),
      startsLocked: true,
      work: async (call, told, vault) => told.push(await call('vault.unlock', { vault })),
      async verify(call) {
        expect(await call('traces.count', suite)).toBe(5)
        expect((await call('traces.get', { traceId: 'imported' })).notes[0].text).toBe('This is the refusal.')
        const [backup] = (await call('vault.backups', {})).automatic
        expect((await call('vault.restore', { backup, vault: scratch() })).check.problems).toEqual([])
      },
    }
  },

  async 'a passphrase change'() {
    const { call, core } = startCore()
    const { vault } = await call('vault.create', {
      vault: join(scratch(), 'vault'),
      name: 'Lab',
      passphrase: PASSPHRASE,
    })
    await core.close()
    return {
      vault,
      passphrase: PASSPHRASE,
      work: async (call, told) =>
        told.push(
          await call('vault.changePassphrase', {
            passphrase: PASSPHRASE,
            newPassphrase: 'a new lantern oyster',
          }),
        ),
      reopen: (call, told, vault) =>
        call('vault.unlock', { vault, passphrase: 'a new lantern oyster' }).catch((error) => {
          expect([error.code, told]).toEqual(['wrong-passphrase', []])
          return call('vault.unlock', { vault, passphrase: PASSPHRASE })
        }),
    }
  },
}

/** Kills the host `afterMs` after the work first touches the vault, or else when it ends. Returns how long it took if it did end. */
async function play(scene, afterMs?: number) {
  const [vault, host, told] = [copyOf(scene.vault), await startHost(), []]
  if (!scene.startsLocked) await host.call('vault.unlock', { vault, passphrase: scene.passphrase })
  let [began, timer, wasKilled] = [0, undefined, false]
  const watcher = watch(vault, () => {
    watcher.close()
    began = performance.now()
    if (afterMs === undefined) return
    timer = setTimeout(() => {
      wasKilled = true
      host.stop('SIGKILL')
    }, afterMs)
  })
  const tookMs = await scene.work(host.call, told, vault).then(
    () => performance.now() - began,
    (error) => (wasKilled && error instanceof TypeError ? null : Promise.reject(error)),
  )
  watcher.close()
  clearTimeout(timer)
  await host.stop('SIGKILL')

  const { call, core } = startCore()
  await (scene.reopen?.(call, told, vault) ?? call('vault.unlock', { vault }))
  expect((await call('vault.check', {})).problems).toEqual([])
  await scene.verify?.(call, told)
  if (IS_LONG_RUN) expect((await call('vault.check', {})).problems).toEqual([])
  await core.close()
  return tookMs
}

// A moment is a share of the time from the work's first write to its end.
const NAMES = Object.keys(SCENES)
const MOMENTS = await fc.sample(fc.noBias(fc.integer({ min: 0, max: 950 })), {
  numRuns: IS_LONG_RUN ? 200 : NAMES.length,
  // The long run tries new moments each time, and names the one that fails.
  seed: IS_LONG_RUN ? undefined : 1,
})

test.each(NAMES)(
  'killed during %s, the vault opens, passes its check and has all that was acknowledged',
  async (name) => {
    const scene = await SCENES[name]()
    let spanMs = await play(scene)
    for (const moment of MOMENTS.filter((_, index) => NAMES[index % NAMES.length] === name)) {
      // Work that ends before its moment is played again, on the shorter time, so that every kill interrupts it.
      for (let tookMs = spanMs, tries = 0; tookMs !== null; tries++) {
        expect(tries, `moment ${moment}`).toBeLessThan(20)
        spanMs = tookMs
        tookMs = await play(scene, ((spanMs * moment) / 1000) * 0.8 ** tries)
      }
    }
  },
  IS_LONG_RUN ? 3_600_000 : undefined,
)
