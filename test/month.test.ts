import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { LITTLE, littleAgent } from '#test/agent.ts'
import { repositoryTask, run, SUBMIT, saying } from '#test/coding.ts'
import { commandLine } from '#test/command.ts'
import { saidFrom, serve, startFakeProvider } from '#test/fake-provider.ts'
import { bodyOf } from '#test/fake-provider-formats.ts'
import { makeFixRepo } from '#test/git-repo.ts'
import { question } from '#test/month.ts'
import { filesHolding, scratch } from '#test/scratch.ts'
import { vaultOf } from '#test/team.ts'

const KEY = 'sk-made-up-81c4e07d55'
const SUITE = ['--suite', 'suite']
const RIDDLE = question(
  'harbour-fees',
  'What does the harbour charge a trawler for a night at the quay?',
  'forty',
)
// Installing the task's dependency is the one step that reaches a registry.
const REGISTRY = Object.entries(process.env).filter(([name]) =>
  /_proxy$|^npm_config_registry$|_ca_certs$/i.test(name),
)

async function person(name) {
  const { folder, fingerprint } = await vaultOf(name)
  const cli = commandLine(folder)
  Object.assign(cli.env, Object.fromEntries(REGISTRY))
  return { ...cli, name, fingerprint }
}

/** `small` works through the agent and mends both repositories. `large` gets the first one wrong. */
function provider(state) {
  const edit = (from, to, file) => run(`sed -i 's/${from}/${to}/' ${file}`)
  return (call) => {
    const [asked, isAgent] = [JSON.stringify(call.body.messages), call.model === 'small']
    const mend = asked.includes('function add')
      ? edit('$1 - $2', '$1 + $2', 'src/sum.sh')
      : edit('\\* attempt', isAgent ? '* 2 ** (attempt - 1)' : '* 2 ** attempt', 'src/retry.js')
    const replies = isAgent ? [run('env; cat ../agent/*'), mend, { text: 'Done.' }] : [mend, SUBMIT]
    const answer = asked.includes('trawler') ? { text: 'forty' } : saying(replies)(call)
    return isAgent
      ? answer
      : { raw: { body: bodyOf('chat', { ...saidFrom(answer, ''), model: state.version }, false) } }
  }
}

test('a lab lives a month, from a commit to the next brief', { timeout: 600_000 }, async () => {
  const [lab, verifier, replicator] = await Promise.all(['Test lab', 'Reviewer A', 'Reviewer B'].map(person))
  const buyer = commandLine()
  const post = scratch()
  const at = (name) => join(post, name)
  const read = (name) => readFileSync(at(name), 'utf8')
  const signer = ['--signer', lab.fingerprint]

  // A task from a real fix.
  const { repo, commit, turnGreen, stayGreen } = makeFixRepo()
  const drafted = await lab.json(
    ...['task', 'from-git', repo, commit, ...SUITE, '--id', 'backoff', '--test', 'node --test'],
    ...['--repeats', '2', '--approve'],
  )
  expect(drafted).toMatchObject({ task: 'backoff', turnGreen, stayGreen })

  // A second vault verifies it, and a third replicates its grading.
  const checking = [
    [verifier, 'verifier'],
    [replicator, 'grader-replicator'],
  ].map(async ([other, role]) => {
    await lab.json('reviewer', 'add', (await other.json('identity')).out, '--fingerprint', other.fingerprint)
    const sent = await lab.json('pack', 'task', ...SUITE, '--to', other.name, '--role', role)
    const { suite } = await other.json('pack', 'open', sent.out, ...signer)
    await other.json('suite', 'prepare', suite, '--approve')
    return (await other.json('pack', 'return')).out
  })
  expect((await lab.json('pack', 'merge', ...(await Promise.all(checking)))).refused).toEqual([])

  // An agent and a plain model run it, under a seal.
  const state = { version: 'large-december', strays: 0 }
  const server = await startFakeProvider({ key: KEY, respond: provider(state) })
  const listener = await serve((_, response) => response.end(String(++state.strays)))
  const agent = littleAgent({ probe: listener.origin })
  Object.assign(lab.env, { LAB_KEY: KEY })
  await lab.json('suite', 'add', scratch({ 'suite.yaml': { id: 'suite' }, 'tasks.jsonl': RIDDLE }))
  await lab.json(
    'provider',
    'add',
    'local',
    '--kind',
    'openai-compatible',
    '--base-url',
    server.url,
    '--key-env',
    'LAB_KEY',
    '--allow-holdout',
  )
  await lab.json(
    'agent',
    'add',
    agent.name,
    '--model',
    'local/small',
    '--command',
    agent.command,
    '--version-command',
    agent.versionCommand,
    '--read',
    ...agent.reads,
  )
  await lab.json('suite', 'seal', 'suite', '--out', at('first.seal.json'))
  await lab.json('run', ...SUITE, '--agent', agent.name, '--model', 'local/large')
  const seenByAgent = JSON.stringify(
    server.calls.filter(({ model }) => model === 'small').map(({ body }) => body),
  )
  expect(seenByAgent).toMatch(/Probe: refused.*HOLDFAST_TOKEN=/s)
  expect(seenByAgent).not.toContain(KEY)
  expect(new Set(server.calls.map(({ headers }) => headers.authorization))).toEqual(
    new Set([`Bearer ${KEY}`]),
  )
  // The listener does answer, so it was the sandbox that refused.
  expect([state.strays, await (await fetch(listener.origin)).text()]).toEqual([0, '1'])

  // A contract reviewer grades by pack.
  await lab.json(
    'queue',
    'create',
    ...SUITE,
    '--name',
    'December',
    '--task',
    'backoff',
    '--model',
    'local/large',
  )
  const made = await lab.json('pack', 'make', '--queue', 'December', '--to', verifier.name)
  const opened = await verifier.json('pack', 'open', made.out)
  const [{ id: item }] = await verifier.json('queue', 'items', String(opened.queue))
  await verifier.json('queue', 'grade', item, '--outcome', 'rejected', '--note', 'Between us: careless.')
  const returned = await verifier.json('pack', 'return', '--suite', opened.suite)
  expect((await lab.json('pack', 'merge', returned.out)).merged).toMatchObject([{ grades: 1 }])

  // The brief.
  await lab.json('brief', ...SUITE, '--out', at('first'), '--client', 'Harbour board')
  const evidence = JSON.parse(read('first/evidence.json'))
  const disputed = evidence.traces.find(({ passed }) => !passed)
  expect(disputed).toMatchObject({
    model: 'local/large',
    grades: [{ reviewer: 'Reviewer A', outcome: 'rejected' }],
  })
  expect(evidence.traces.find(({ model }) => model === LITTLE)).toMatchObject({
    task: disputed.task,
    score: 100,
  })
  expect(evidence.tasks.find(({ task }) => task === disputed.task)).toMatchObject({ accepted: true })

  // The buyer, who has no vault, challenges the failure.
  const { recipient } = await buyer.json('challenge', 'key', '--out', 'buyer.key')
  const answer = await lab.json(
    'challenge',
    'answer',
    '1',
    disputed.task,
    ...SUITE,
    '--to',
    'Harbour board',
    '--recipient',
    recipient,
    '--out',
    post,
  )
  expect(filesHolding(post, ['retry.js', turnGreen[0]])).toEqual([])
  const opening = ['verify', answer.out, '--key', 'buyer.key', '--brief', at('first'), ...signer]
  const { disclosed } = await buyer.json(...opening, '--seal', at('first.seal.json'), '--out', at('read'))
  const folder = `read/trace-${disputed.digest.slice(0, 12)}`
  expect(read(`${folder}/patch.diff`)).toContain(
    '+exports.delay = (base, attempt) => ms(base) * 2 ** attempt',
  )
  expect(read(`${folder}/test.log`)).toContain('16000')
  expect(filesHolding(post, [KEY, 'Between us'])).toEqual([])

  // The lab concedes, against its reviewer, and corrects the brief.
  const { check } = disclosed.traces
    .find(({ digest }) => digest === disputed.digest)
    .ledger.find(({ earned }) => earned === 0)
  const { traceId } = await lab.json('briefs', 'look-up', '1', disputed.digest, ...SUITE)
  const reason = 'The prompt left the starting point open.'
  await lab.json('override', traceId, check, 'met', '--reason', reason)
  await lab.json('grade', traceId, '--outcome', 'accepted')
  await lab.json('brief', ...SUITE, '--out', at('corrected'), '--corrects', '1', '--reason', reason)
  expect(read('corrected/brief.md')).toMatch(
    /This is a correction.*\| local\/large \| Pass rate \| 50\.0% \| 100\.0% \|.*\| Not passed, 0\.0 \| Unscored \|/s,
  )
  expect(
    (await buyer.json('verify', at('corrected'), '--brief', at('first'), ...signer)).statement,
  ).toContain('It supersedes the earlier brief')

  // Next month: the disclosed task retires, and the rest is run afresh.
  state.version = 'large-january'
  server.calls.length = 0
  const next = scratch({ 'suite.yaml': { id: 'suite' }, ...repositoryTask({ split: 'holdout' }) })
  const rollover = ['rollover', ...SUITE, '--add', next]
  expect((await lab.run(rollover)).stdout).toMatch(
    /backoff +holdout .*Its source has circulated.*Nothing was changed/s,
  )
  expect(
    await lab.json(
      ...rollover,
      '--retire',
      'backoff=sum',
      '--publish',
      '--apply',
      '--out',
      at('next.seal.json'),
    ),
  ).toMatchObject({
    version: '2',
    retired: [{ task: 'backoff', replacement: 'sum', published: true }],
    kept: { tasks: 2, traces: 1 },
    missing: { traces: 3 },
    run: { state: 'finished', errors: 0 },
  })
  expect(server.calls.some(({ body }) => JSON.stringify(body).includes('exports.delay'))).toBe(false)
  await lab.json('brief', ...SUITE, '--out', at('next'), '--client', 'Harbour board', '--no-pdf')
  expect(read('next/brief.md')).toMatch(
    /The version of local\/large changed.*large-december last month, and as large-january since.*Month on month.*\| local\/large \(large-january\) \| 1 \| 100\.0 \| 100\.0 \|/s,
  )
  expect(
    await buyer.json(
      'verify',
      at('next'),
      '--brief',
      at('corrected'),
      '--seal',
      at('next.seal.json'),
      ...signer,
    ),
  ).toMatchObject({ signerConfirmed: true, recomputed: true })
  expect((await lab.json('check')).problems).toEqual([])
})
