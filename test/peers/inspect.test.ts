import { globSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { repositoryTask, use } from '#test/coding.ts'
import { startFakeProvider } from '#test/fake-provider.ts'
import { numberedTasks, runnableVault } from '#test/runs.ts'
import { scratch } from '#test/scratch.ts'
import { openTestVault } from '#test/vault.ts'
import { boardOf, runPeer, strictly } from './peer.ts'

const suite = 'suite'
const consent = { includeHoldouts: true, to: 'The cluster' }

async function inspectEval(server, task, logs, ...more) {
  const env = { LOCAL_BASE_URL: server.url, LOCAL_API_KEY: 'none' }
  await runPeer(
    'inspect',
    [
      'inspect',
      'eval',
      'task.py',
      '--model',
      'openai-api/local/small',
      '--log-dir',
      logs,
      '--display',
      'none',
      '--max-retries',
      '0',
      ...more,
    ],
    { cwd: task, env },
  )
}

const headerOf = async (logs) =>
  JSON.parse(
    await runPeer('inspect', ['inspect', 'log', 'dump', '--header-only', globSync(join(logs, '*'))[0]]),
  )

const QUIZ = `
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, includes, mean, scorer

@scorer(metrics={"*": [mean()]})
def rated():
    async def score(state, target):
        return Score(value={"style": 1 + state.sample_id % 5, "length": 3})
    return score

@task
def quiz(subject="sums"):
    return Task(dataset=[Sample(input=f"Question {n} on {subject}", target="ok") for n in range(6)], scorer=[includes(), rated()])
`

test("a log gives Inspect's own scores and tokens, in either format, and other questions are other tasks", async () => {
  const server = await startFakeProvider({
    respond: strictly(({ prompt }) => ({ text: /[014]/.test(prompt) ? 'no' : 'ok' })),
  })
  const [task, logs, converted, others] = [scratch({ 'task.py': QUIZ }), scratch(), scratch(), scratch()]
  await inspectEval(server, task, logs, '--epochs', '2')
  const { results, stats } = await headerOf(logs)
  const { call, traces } = await openTestVault()

  expect(await call('imports.run', { suite, paths: [logs] })).toMatchObject({ imported: 12, rejected: [] })
  expect(await boardOf(call)).toMatchObject([{ score: 100 * results.scores[0].metrics.accuracy.value }])
  const [usage] = Object.values(stats.model_usage)
  expect((await traces()).reduce((sum, each) => sum + each.inputTokens + each.outputTokens, 0)).toBe(
    usage.total_tokens,
  )

  await runPeer('inspect', ['inspect', 'log', 'convert', logs, '--to', 'json', '--output-dir', converted])
  expect(await call('imports.run', { suite, paths: [converted] })).toMatchObject({
    imported: 0,
    joined: 0,
    duplicates: 12,
  })

  const { warnings } = await call('imports.run', {
    suite,
    paths: [logs],
    scorer: 'style',
    scoreScale: [1, 5],
  })
  const style = results.scores.find(({ name }) => name === 'style').metrics.mean.value
  expect(await boardOf(call)).toMatchObject([{ traces: 12, score: expect.closeTo(25 * (style - 1), 9) }])
  expect(JSON.stringify(warnings)).not.toContain("Inspect's own score")

  await inspectEval(server, task, others, '-T', 'subject=rivers')
  await call('imports.run', { suite, paths: [others] })
  expect(await call('suites.list', {})).toMatchObject([{ tasks: 12, traces: 18 }])
})

test('with score_on_error a sample that erred counts as Inspect counts it, and an invalidated one is missing', async () => {
  const refusal = { raw: { status: 400, body: { error: { message: 'No.', type: 'invalid_request_error' } } } }
  const server = await startFakeProvider({
    respond: strictly(({ prompt }) => (/[01]/.test(prompt) ? refusal : {})),
  })
  const logs = scratch()
  await inspectEval(server, scratch({ 'task.py': QUIZ }), logs, '--score-on-error', '--no-fail-on-error')
  const { call } = await openTestVault()
  await call('imports.run', { suite, paths: [logs] })
  const accuracy = (await headerOf(logs)).results.scores[0].metrics.accuracy.value
  expect(await boardOf(call)).toMatchObject([{ score: expect.closeTo(100 * accuracy, 9), missing: 0 }])
  expect(accuracy).toBeCloseTo(4 / 6)

  const invalidate = `
import sys
from inspect_ai.log import ProvenanceData, invalidate_samples, read_eval_log, write_eval_log
log = read_eval_log(sys.argv[1])
write_eval_log(invalidate_samples(log, [log.samples[5].uuid], ProvenanceData(author="Test", reason="A broken question")), sys.argv[1])`
  await runPeer('inspect', ['python', '-c', invalidate, globSync(join(logs, '*'))[0]])
  await call('imports.run', { suite, paths: [logs] })
  expect(await boardOf(call)).toMatchObject([{ traces: 6, score: 60, missing: 1 }])
})

test('an exported suite, run in Inspect, gets the results that it gets here, under the same seal', async () => {
  const fix = "sed -i 's/$1 - $2/$1 + $2/' src/sum.sh"
  const respond = strictly(({ body, prompt }) => {
    if (!body.tools?.length) return { text: /[13]/.test(prompt) ? 'no' : 'ok' }
    const isInspect = JSON.stringify(body.tools).includes('"bash"')
    const hasWorked = body.messages.some(({ role }) => role === 'tool')
    if (hasWorked) return use('submit', isInspect ? { answer: 'Done.' } : { summary: 'Done.' })
    const command = prompt.includes('Leave it') ? 'ls' : fix
    return isInspect ? use('bash', { command }) : use('run', { command })
  })
  const files = {
    ...numberedTasks(4),
    ...repositoryTask({ split: 'holdout' }),
    ...repositoryTask({ id: 'idle', split: 'holdout', prompt: 'Leave it as it is.' }),
  }
  const { call, run, server, traces } = await runnableVault(files, { respond })
  await call('suites.seal', { suite, out: scratch() })
  await run()

  const { out, written } = await call('exports.tasks', {
    suite,
    format: 'inspect',
    out: scratch(),
    ...consent,
  })
  const logs = scratch()
  await inspectEval(server, out, logs, '--sandbox', 'local')
  expect([written, await call('imports.run', { suite, paths: [logs] })]).toMatchObject([
    6,
    { imported: 6, rejected: [], warnings: [] },
  ])
  await call('suites.score', { suite })

  const all = await Promise.all((await traces()).map(({ traceId }) => call('traces.get', { traceId })))
  const resultsOf = (model) =>
    Object.fromEntries(
      all
        .filter((each) => each.model === model)
        .map(({ task, score, passed, seal }) => [task, [score, passed, seal]]),
    )
  expect(resultsOf('openai-api/local/small')).toEqual(resultsOf('local/small'))
  expect(resultsOf('local/small')).toMatchObject({
    'task-0': [100, true, '1'],
    'task-1': [0, false, '1'],
    sum: [100, true, '1'],
    idle: [expect.any(Number), false, '1'],
  })
})
