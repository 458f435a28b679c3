import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { methods } from '#shared/api/index.ts'
import { runnableVault } from '#test/runs.ts'
import { filesHolding, scratch } from '#test/scratch.ts'
import { suiteFolder } from '#test/suites.ts'
import { vaultOf } from '#test/team.ts'

const PLANTED = 'A depot ships 95 crates of tungsten bolts to the harbour. How many lorries does it need?'
const TELLTALE = 'tungsten bolts'
const suite = 'suite'
const task = 'planted'
const hosted = 'hosted/large'
const words = (text) => text.trim().split(/\s+/)

/** These answer the user, or change only the vault. A method that writes a file or reaches a server belongs further down. */
const STAYS_INSIDE = words(`
  app.info app.choosePaths app.takeOpenedPacks app.doctor jobs.cancel keychain.status keychain.forget
  vault.status vault.peek vault.unlock vault.recover vault.changePassphrase vault.replaceRecoveryKey vault.confirmRecoveryKey
  vault.lock vault.touch vault.configure vault.rawKey vault.check vault.backups vault.peekBackup
  imports.run imports.preview imports.list imports.withdraw
  suites.list suites.delete suites.add suites.save suites.check suites.score suites.scan suites.leaderboard suites.grid
  suites.selection suites.saveSelection suites.candidates suites.replicate suites.accept
  tasks.list tasks.get tasks.save tasks.file tasks.rename tasks.delete tasks.copy tasks.setSplit tasks.try tasks.checkForms
  tasks.draft tasks.keepDraft tasks.mined tasks.keepMined holdouts.reveal holdouts.exposures
  providers.kinds providers.list providers.save providers.remove providers.setModel providers.setOffline
  agents.list agents.save agents.check agents.remove
  runs.estimate runs.create runs.rerunErrors runs.stop runs.list runs.grid runs.retries runs.replay
  traces.list traces.count traces.neighbours traces.get traces.steps traces.sift traces.patch traces.calls traces.tests
  traces.playback traces.decide traces.override traces.erase traces.erasure search.run
  grades.save grades.draft grades.import notes.save notes.remove notes.attach
  queues.create queues.list queues.open queues.remove queues.mark queues.trace queues.steps queues.patch queues.playback
  queues.grade queues.prefer queues.undo
  findings.scan findings.answers findings.report findings.sample findings.mark findings.list findings.decide
  team.readIdentity team.enrol team.roster team.member team.reassign team.revoke packs.receive packs.list
  agreement.measure agreement.queue agreement.decide controls.read controls.setThresholds controls.planRepeats
  controls.planMissing audit.suite audit.task audit.decide audit.planRerun rollover.preview rollover.planMissing
  places.get places.keep places.unsavedReason traces.choices controls.standing vault.addDemo
  briefs.preview briefs.draft briefs.saveDraft briefs.list briefs.lookUp
`)

/** These write or fetch something, and are given no task of this vault to put in it. */
const TAKES_NO_TASK = words(`
  keychain.unlock vault.create vault.openDemo vault.restore briefs.verify briefs.countersign briefs.saveVerifier
  challenges.makeKey team.writeIdentity suites.prepare tasks.fromGit tasks.mine imports.tasks
`)

const executed = async ({ call }, planned) => call('runs.execute', { run: (await planned).run })
const calling =
  (method, input = {}) =>
  ({ call }, out) =>
    call(method, { suite, out, ...input })
const inFile = (way, name) => (lab, out) => way(lab, join(out, name))

/** With default settings. None may let the planted words out. */
const GUARDED = {
  'providers.test': [({ call }) => call('providers.test', { name: 'hosted' })],
  'runs.execute': [
    (lab) => executed(lab, lab.call('runs.create', { suite, models: [hosted], tasks: [task] })),
    (lab) =>
      executed(
        lab,
        lab.call('runs.create', { suite, models: ['local/other'], judge: hosted, tasks: [task] }),
      ),
    (lab) => executed(lab, lab.call('audit.planRerun', { suite, task, models: [hosted] })),
  ],
  'findings.ask': [
    (lab) =>
      executed(
        lab,
        lab.call('findings.ask', { suite, judge: hosted, question: { kind: 'rude', text: 'Is it rude?' } }),
      ),
  ],
  'tasks.draftPrompt': [({ call }) => call('tasks.draftPrompt', { suite, task, model: hosted })],
  'exports.traces': ['csv', 'jsonl', 'atif'].map((format) => calling('exports.traces', { format })),
  'exports.tasks': ['folder', 'harbor', 'inspect', 'workspaces'].map((format) =>
    calling('exports.tasks', { format }),
  ),
  'exports.leaderboard': [calling('exports.leaderboard')],
  'grades.export': [calling('grades.export')],
  'suites.publish': [calling('suites.publish')],
  'suites.attest': [calling('suites.attest', { role: 'author', repeats: 1 })],
  'audit.dossier': [calling('audit.dossier', { task })],
  'vault.backUp': [({ call }, out) => call('vault.backUp', { out })],
  'packs.return': [calling('packs.return')],
  'packs.purge': [calling('packs.purge')],
  'suites.seal': [calling('suites.seal')],
  'briefs.issue': [
    (lab, out) => lab.call('briefs.issue', { suite, out, draft: { examples: [lab.traceId] } }),
    calling('briefs.issue', { draft: { summary: `They were asked: ${PLANTED}` } }),
    calling('briefs.issue', { anonymous: true, draft: { contact: PLANTED } }),
  ],
  'briefs.export': [calling('briefs.export', { number: 1 })],
}

/** To someone who is named. Whatever is written, the holdout itself records it. */
const DELIBERATE = {
  'exports.traces': [calling('exports.traces', { format: 'jsonl', includeHoldouts: true, to: 'Archive' })],
  'exports.tasks': [calling('exports.tasks', { format: 'folder', includeHoldouts: true, to: 'Archive' })],
  'audit.dossier': [calling('audit.dossier', { task, to: 'Archive' })],
  'tasks.disclose': [inFile(calling('tasks.disclose', { task, to: 'A buyer' }), 'task.json')],
  'packs.make': [
    async ({ call }, out) =>
      call('packs.make', { queue: (await call('queues.create', { suite })).id, to: 'Reviewer', out }),
  ],
  'packs.sendTasks': [calling('packs.sendTasks', { to: 'Reviewer', role: 'verifier' })],
  'challenges.answer': [
    async ({ call }, out) => {
      const { recipient } = await call('challenges.makeKey', { out: join(scratch(), 'buyer.key') })
      const brief = await call('briefs.issue', { suite, out: scratch() })
      const { tasks } = JSON.parse(readFileSync(join(brief.out, 'evidence.json'), 'utf8'))
      const name = (tasks.find((each) => each.task === task) ?? tasks[0]).task
      return call('challenges.answer', { suite, number: brief.number, name, to: 'A buyer', recipient, out })
    },
  ],
}

// Last, since it changes the suite.
const ROLLING = { 'rollover.apply': [calling('rollover.apply')] }

test('every method is known either to keep all inside the vault, or to be a way out', () => {
  const ways = new Set([GUARDED, DELIBERATE, ROLLING].flatMap(Object.keys))
  expect([...STAYS_INSIDE, ...TAKES_NO_TASK, ...ways].sort()).toEqual(Object.keys(methods).sort())
  expect(STAYS_INSIDE.filter((name) => 'out' in methods[name].input.shape)).toEqual([])
})

const packet = (more) => ({
  prompt: PLANTED,
  checks: [
    { type: 'contains', value: 'ok' },
    { type: 'judge', rubric: 'Is it clear?' },
  ],
  ...more,
})
const own = (more) => ({ [`tasks/${task}/task.yaml`]: packet(more) })

test.each([
  ['a holdout', own({ split: 'holdout' }), [suite, task]],
  ['a task with no split', own(), [suite, task]],
  [
    'a public copy',
    { ...own({ split: 'public' }), 'tasks/original/task.yaml': packet() },
    [suite, 'original'],
  ],
  ["a public copy of another suite's holdout", own({ split: 'public' }), ['other', 'original']],
  ['a public row that was imported as a holdout', null, [suite, task]],
])(
  '%s leaves by no way unless it is asked for, and is then recorded',
  async (_, files, [homeSuite, original]) => {
    const filler = {
      'tasks.jsonl': JSON.stringify({
        id: 'filler',
        prompt: 'Say ok.',
        checks: [{ type: 'contains', value: 'ok' }],
      }),
    }
    const lab = await runnableVault(files ?? filler, { respond: () => ({ text: `ok: ${PLANTED}` }) })
    const { call } = lab
    if (homeSuite === 'other')
      await call('suites.add', { path: suiteFolder({ original: packet() }, { id: 'other' }) })
    if (files) await lab.run({ tasks: [task] })
    else
      await lab.importFiles(
        { 'r.json': [{ task, model: 'm', passed: true, split: 'public', prompt: PLANTED, output: PLANTED }] },
        { split: 'holdout' },
      )
    const server = await lab.addProvider('hosted', {}, { allowHoldout: false })
    const reviewer = await vaultOf('Reviewer')
    await call('team.enrol', { file: await reviewer.identity(), fingerprint: reviewer.fingerprint })
    const [{ traceId }] = (await call('traces.list', { suite, filter: { task } })).items
    await call('grades.save', { traceId, outcome: 'partial', note: `It was asked: ${PLANTED}` })
    const exposures = async () =>
      (await call('holdouts.exposures', { suite: homeSuite, task: original })).reduce(
        (sum, { count }) => sum + count,
        0,
      )

    async function attempt(way) {
      const out = scratch()
      const before = await exposures()
      const error = await way({ call, traceId }, out).then(
        () => null,
        (thrown) => thrown,
      )
      // A mistake in this test must not pass for a refusal.
      if (error) expect(['blocked', 'bad-input', 'not-found'], String(error)).toContain(error.code)
      expect(error?.problems?.filter(({ field }) => field) ?? []).toEqual([])
      const leaked =
        filesHolding(out, [TELLTALE]).length +
        server.calls.filter((each) => JSON.stringify(each).includes(TELLTALE)).length
      return { leaked, wrote: readdirSync(out).length > 0, recorded: (await exposures()) > before }
    }
    const tried = async (ways) => {
      const results = []
      for (const [name, variants] of Object.entries(ways))
        for (const [index, way] of variants.entries())
          results.push({ way: `${name} ${index}`, ...(await attempt(way)) })
      return results
    }
    const [guarded, deliberate, rolling] = [
      await tried(GUARDED),
      await tried(DELIBERATE),
      await tried(ROLLING),
    ]
    expect([...guarded, ...rolling].filter(({ leaked }) => leaked > 0)).toEqual([])
    const isSealed = ({ way }) =>
      /^(packs|challenges)/.test(way) && (files !== null || way.startsWith('packs.make'))
    expect(
      deliberate.filter((each) => (each.leaked > 0 || (each.wrote && isSealed(each))) && !each.recorded),
    ).toEqual([])
    expect(guarded.filter(({ wrote }) => wrote).length).toBeGreaterThan(4)
    expect(deliberate.some(({ leaked }) => leaked > 0)).toBe(homeSuite === suite)
  },
)
