import { startFakeProvider } from './fake-provider.ts'
import { suiteFolder } from './suites.ts'
import { openTestVault } from './vault.ts'

export function numberedTasks(count: number, more = {}) {
  const task = (index) => ({
    id: `task-${index}`,
    prompt: `Question ${index}`,
    checks: [{ type: 'contains', value: 'ok' }],
    ...more,
  })
  return {
    'tasks.jsonl': Array.from({ length: count }, (_, index) => JSON.stringify(task(index))).join('\n'),
  }
}

/** A vault with a suite, and a loopback provider called `local` that may see holdouts. */
export async function runnableVault(files, provider = {}) {
  const vault = await openTestVault()
  const { call } = vault
  const addProvider = async (name, options, connection = {}) => {
    const server = await startFakeProvider(options)
    await call('providers.save', {
      name,
      kind: 'openai-compatible',
      baseUrl: server.url,
      allowHoldout: true,
      ...connection,
    })
    return server
  }
  await call('suites.add', { path: suiteFolder({}, {}, files) })
  const run = async (plan = {}) =>
    call('runs.execute', {
      run: (await call('runs.create', { suite: 'suite', models: ['local/small'], ...plan })).run,
    })
  return { ...vault, addProvider, run, server: await addProvider('local', provider) }
}
