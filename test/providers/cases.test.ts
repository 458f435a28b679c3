import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commandLine } from '#test/command.ts'
import { startFakeProvider } from '#test/fake-provider.ts'
import { ROOT } from '#test/paths.ts'
import { openTestVault } from '#test/vault.ts'

// Small inputs made after public reports of faults, each with its commands and its right values.
const CASES = join(ROOT, '../shared/cases')
const names = existsSync(CASES) ? readdirSync(CASES) : ['none']

test.skipIf(!existsSync(CASES) && !process.env.CI).each(names)('%s', async (name) => {
  const read = (file) => JSON.parse(readFileSync(join(CASES, name, file), 'utf8'))
  const { commands, expected } = read('case.json')
  const server = await startFakeProvider({
    respond: ({ model, body }) => ({
      raw: read('replies.json').find(
        (each) => (each.model ?? model) === model && JSON.stringify(body).includes(each.when ?? ''),
      ),
    }),
  })
  const { folder, call } = await openTestVault()
  const cli = commandLine(folder)
  cli.env.MOCK_KEY = 'a-key-for-the-loopback-server'
  let traces = []
  for (const command of commands) {
    const args = command.replace('$URL/v1', server.url).split(' ').slice(1)
    traces = await cli.json(
      ...args.map((arg, at) => (at > 0 && existsSync(join(CASES, name, arg)) ? join(CASES, name, arg) : arg)),
    )
  }
  await call('holdouts.reveal', { suite: name })
  const got = {}
  for (const { traceId, task } of traces) {
    const trace = await call('traces.get', { traceId })
    const key = task in expected ? task : trace.output
    got[key] =
      typeof expected[key] === 'boolean'
        ? trace.passed
        : { ...trace, costUsd: Number(trace.costUsd.toFixed(9)) }
  }
  expect(got).toMatchObject(expected)
})
