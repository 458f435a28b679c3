import { join } from 'node:path'
import { expect, test } from 'vitest'
import { CHECKS, repositoryTask } from '#test/coding.ts'
import { LACKS_REAL_TRACES, REAL_TRACES, ROOT } from '#test/paths.ts'
import { numberedTasks, runnableVault } from '#test/runs.ts'
import { scratch } from '#test/scratch.ts'
import { openTestVault } from '#test/vault.ts'
import { boardOf, jsonIn, runPeer } from './peer.ts'

const suite = 'suite'
const consent = { includeHoldouts: true, to: 'The cluster' }

async function harborRun(tasks) {
  const jobs = scratch()
  const local = ['--agent', 'harbor_local:Scripted', '--env', 'harbor_local:Bubblewrap']
  await runPeer(
    'harbor',
    [
      'harbor',
      'run',
      '--path',
      tasks,
      ...local,
      '--model',
      'lab/small',
      '--jobs-dir',
      jobs,
      '--job-name',
      'job',
      '--yes',
    ],
    {
      env: { PYTHONPATH: import.meta.dirname, PYTHONPYCACHEPREFIX: join(ROOT, '.toolchain/peers/cache') },
    },
  )
  const [{ metrics }] = Object.values(jsonIn(join(jobs, 'job/result.json')).stats.evals)
  return { jobs, mean: 100 * metrics[0].mean }
}

const tasksSaying = (...instructions) =>
  scratch(
    Object.assign(
      {},
      ...instructions.map((instruction, index) => ({
        [`task-${index}/task.toml`]: '',
        [`task-${index}/instruction.md`]: instruction,
        [`task-${index}/environment/Dockerfile`]: 'FROM debian',
        [`task-${index}/tests/test.sh`]:
          '#!/bin/bash\nif [ -f /app/answer.txt ]; then echo 1; else echo 0; fi > /logs/verifier/reward.txt\n',
      })),
    ),
  )

test("an agent that crashes or refuses gets Harbor's own mean, and another fault is explained", async () => {
  const { call } = await openTestVault()
  const own = await harborRun(tasksSaying('Answer', 'Answer', 'Crash', 'Refuse'))
  expect(await call('imports.run', { suite, paths: [own.jobs] })).toMatchObject({
    imported: 4,
    rejected: [],
    warnings: [],
  })
  expect([own.mean, await boardOf(call)]).toMatchObject([50, [{ score: 50, missing: 0 }]])

  const faulted = await harborRun(tasksSaying('Answer', 'Wait', 'Break'))
  const { warnings } = await call('imports.run', { suite: 'other', paths: [faulted.jobs] })
  expect([faulted.mean, await boardOf(call, 'other')]).toMatchObject([50, [{ score: 100, missing: 2 }]])
  expect(warnings.map(({ message }) => message).join()).toMatch(
    /Harbor's own mean .* is 50.0, and Holdfast's score is 100.0. .* 2 attempts as missing/,
  )
})

test('exported tasks run in Harbor, and what they hand in is scored under their seal', async () => {
  const { call, traces } = await runnableVault({
    ...numberedTasks(1),
    ...repositoryTask({ split: 'holdout', checks: CHECKS.slice(0, 3) }),
  })
  await call('suites.seal', { suite, out: scratch() })
  const { out } = await call('exports.tasks', { suite, format: 'harbor', out: scratch(), ...consent })
  expect(await call('imports.run', { suite, paths: [(await harborRun(out)).jobs] })).toMatchObject({
    imported: 2,
    rejected: [],
    warnings: [],
  })
  await call('suites.score', { suite })
  for (const { traceId } of await traces())
    expect(await call('traces.get', { traceId })).toMatchObject({ passed: true, seal: '1' })
})

test("Harbor's own model accepts every exported example, without a network", async () => {
  const { call } = await openTestVault()
  const read = `
import json, sys
from pathlib import Path
from harbor.models.task.task import Task
print(json.dumps([Task(folder).config.environment.model_dump(mode="json") for folder in Path(sys.argv[1]).iterdir()]))`
  for (const name of ['coding-agent-maintenance-suite', 'tool-failures']) {
    const { suite: id } = await call('suites.add', { path: join(ROOT, 'examples', name) })
    const { out, written } = await call('exports.tasks', {
      suite: id,
      format: 'harbor',
      out: scratch(),
      ...consent,
    })
    const memory_mb = name === 'tool-failures' ? 2048 : 4096
    expect(JSON.parse(await runPeer('harbor', ['python', '-c', read, out]))).toMatchObject(
      Array(written).fill({ network_mode: 'no-network', memory_mb }),
    )
  }
})

test("Harbor's validator accepts the ATIF export of every kind of trace", async () => {
  const { call, run } = await runnableVault({
    ...numberedTasks(1),
    ...repositoryTask({ coding: { budgets: { steps: 2 } } }),
  })
  await run()
  const paths = [
    join(ROOT, 'test/import/samples'),
    scratch({ 'r.csv': 'task,model,score\nbare,m,50' }),
    ...(LACKS_REAL_TRACES ? [] : [REAL_TRACES]),
  ]
  await call('imports.run', { suite, paths })
  const { out, written } = await call('exports.traces', {
    suite,
    format: 'atif',
    out: join(scratch(), 'out'),
    ...consent,
  })
  const validate = `
import json, sys
from pathlib import Path
from harbor.utils.trajectory_validator import TrajectoryValidator
def errors(file):
    validator = TrajectoryValidator()
    validator.validate(file)
    return validator.get_errors()
print(json.dumps([errors(file) for file in Path(sys.argv[1]).rglob("*.json")]))`
  const errors = JSON.parse(await runPeer('harbor', ['python', '-c', validate, out]))
  expect([errors.length, [...new Set(errors.flat())].slice(0, 10)]).toEqual([written, []])
  expect(written).toBeGreaterThanOrEqual(5)
})
