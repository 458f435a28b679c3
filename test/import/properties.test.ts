import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { inspectLog, inspectSample, report, trajectory } from '#test/fixtures.ts'
import { openImports } from '#test/imports.ts'
import { IS_LONG_RUN } from '#test/paths.ts'

// Shrinking would outlast the test's time limit, which then hides the failure.
const RUNS = { numRuns: IS_LONG_RUN ? 100 : 12, endOnFailure: true }

const task = fc.constantFrom('x-1', 'x-2')
const model = fc.constantFrom('a', 'b')
const results = fc.uniqueArray(fc.record({ task, passed: fc.boolean() }), {
  minLength: 1,
  selector: (each) => each.task,
})
const optional = (...values) => fc.constantFrom('', ...values)

/** Few tasks, models and values, so that different files often hold equal rows. Each gives its files and its attempts. */
const table = (prompts) =>
  fc
    .array(
      fc.tuple(
        task,
        model,
        fc.boolean(),
        optional('billing', 'search'),
        optional('public', 'holdout'),
        optional(...prompts),
      ),
      { minLength: 1, maxLength: 4 },
    )
    .map((rows) => (name) => ({
      files: { [`${name}.csv`]: ['task,model,passed,domain,split,prompt', ...rows].join('\n') },
      attempts: rows.length,
    }))
const log = fc.tuple(model, results).map(([model, samples]) => (name) => ({
  files: {
    [`${name}.json`]: inspectLog(
      samples.map(({ task, passed }) => inspectSample(task, { scores: { match: { value: passed } } })),
      { model, task_id: name },
    ),
  },
  attempts: samples.length,
}))
const run = fc.tuple(model, results).map(([model, instances]) => (name) => ({
  files: Object.fromEntries(
    instances.flatMap(({ task, passed }) => [
      [`${name}/trajs/${task}.traj.json`, trajectory(task, model, { name })],
      [`${name}/logs/run_evaluation/${name}/${model}/${task}/report.json`, { [task]: report(passed) }],
    ]),
  ),
  attempts: instances.length,
}))
const ONE_QUESTION = ['Why?', 'Think first. Why?']
const sources = (minLength, prompts) =>
  fc
    .array(fc.oneof(table(prompts), table(prompts), log, run), { minLength, maxLength: 4 })
    .map((all) => all.map((each, index) => each(`source${index}`)))

async function figuresOf({ call }, suite) {
  const { models } = await call('suites.leaderboard', { suite })
  return models
    .map(({ model, traces, tasks, score, passRate, bounds }) => ({
      model,
      traces,
      tasks,
      score,
      passRate,
      bounds,
    }))
    .sort((a, b) => a.model.localeCompare(b.model))
}

test('the order, grouping, repetition and route of imports change no figure', async () => {
  const vault = await openImports()
  let count = 0
  const step = fc.record({
    files: fc.uniqueArray(fc.nat(15), { minLength: 1, maxLength: 3 }),
    route: fc.constantFrom('importIn', 'upload'),
  })
  await fc.assert(
    // Where files ask different questions, the last file's is the one that counts.
    fc.asyncProperty(sources(1, ONE_QUESTION), fc.array(step, { maxLength: 5 }), async (all, steps) => {
      const [together, apart] = [`together-${++count}`, `apart-${count}`]
      const files = Object.entries(Object.assign({}, ...all.map((each) => each.files)))
      await vault.importIn(Object.fromEntries(files), { suite: together })

      for (const { files: picks, route } of [
        ...steps,
        { files: [...files.keys()].reverse(), route: 'importIn' },
      ]) {
        const picked = Object.fromEntries(picks.map((pick) => files[pick % files.length]))
        expect((await vault[route](picked, { suite: apart, changedRows: 'add' })).rejected).toEqual([])
      }
      const figures = await figuresOf(vault, together)
      expect(await figuresOf(vault, apart)).toEqual(figures)
      expect(figures.reduce((sum, { traces }) => sum + traces, 0)).toBe(
        all.reduce((sum, { attempts }) => sum + attempts, 0),
      )
    }),
    RUNS,
  )
  await vault.check()
})

async function contentOf(vault, suite) {
  const traces = await vault.traces(suite)
  const tasks = await Promise.all(
    [...new Set(traces.map(({ task }) => task))]
      .sort()
      .map((task) => vault.call('tasks.get', { suite, task })),
  )
  return {
    figures: await figuresOf(vault, suite),
    count: (await vault.call('suites.list', {})).find(({ id }) => id === suite).tasks,
    traces: traces.map(({ task, model, score, split }) => [task, model, score, split].join()).sort(),
    tasks: tasks.map(({ packet }) => ({ ...packet, canary: undefined })),
  }
}

test('an import that is withdrawn leaves what the others would have made without it', async () => {
  const vault = await openImports()
  let count = 0
  await fc.assert(
    fc.asyncProperty(
      sources(2, [...ONE_QUESTION, 'How?']),
      fc.nat(),
      fc.boolean(),
      async (all, pick, isMixedUp) => {
        const [without, withdrawn] = [`without-${++count}`, `withdrawn-${count}`]
        const mistake = all[pick % all.length]
        let number: number
        for (const source of all) {
          // The mistaken import may also hold a file that a kept one brings.
          const files =
            source === mistake && isMixedUp
              ? { ...all[(pick + 1) % all.length].files, ...source.files }
              : source.files
          const kept =
            source === mistake
              ? {}
              : {
                  [`mark-${all.indexOf(source)}.csv`]: `task,model,passed\nmark-${all.indexOf(source)},a,true`,
                }
          const result = await vault.importIn({ ...files, ...kept }, { suite: withdrawn, changedRows: 'add' })
          if (source === mistake) number = result.import
          else await vault.importIn({ ...files, ...kept }, { suite: without, changedRows: 'add' })
        }
        await vault.call('imports.withdraw', { suite: withdrawn, import: number, reason: 'A mistake' })
        expect(await contentOf(vault, withdrawn)).toEqual(await contentOf(vault, without))
      },
    ),
    RUNS,
  )
  await vault.check()
})

test('a correction reads as if only it had been imported, and withdrawing it brings the first sheet back', async () => {
  const vault = await openImports()
  let count = 0
  const sheet = fc.array(fc.tuple(task, fc.boolean(), optional('Oslo')), { maxLength: 4 }).map((rows) => ({
    'r.csv': ['task,passed,output,model', ...[['x-1', true, ''], ...rows].map((row) => `${row},m`)].join(
      '\n',
    ),
  }))
  await fc.assert(
    fc.asyncProperty(sheet, sheet, async (first, second) => {
      const [corrected, onlyFirst, onlySecond] = ['corrected', 'first', 'second'].map(
        (name) => `${name}-${++count}`,
      )
      await vault.importIn(first, { suite: onlyFirst })
      await vault.importIn(first, { suite: corrected })
      await vault.importIn(second, { suite: onlySecond })
      const result = await vault.importIn(second, { suite: corrected, changedRows: 'replace' })
      expect(await vault.importIn(second, { suite: corrected, changedRows: 'replace' })).toMatchObject({
        import: null,
      })
      expect(await figuresOf(vault, corrected)).toEqual(await figuresOf(vault, onlySecond))

      if (result.import)
        await vault.call('imports.withdraw', { suite: corrected, import: result.import, reason: 'A mistake' })
      expect(await contentOf(vault, corrected)).toEqual(await contentOf(vault, onlyFirst))
    }),
    RUNS,
  )
  await vault.check()
})
