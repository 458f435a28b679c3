import { spawnSync } from 'node:child_process'
import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test, vi } from 'vitest'
import { littleAgent } from '#test/agent.ts'
import { soundRows } from '#test/briefs.ts'
import { FAULTY, FIXED, HIDDEN_TESTS } from '#test/coding.ts'
import { commandLine } from '#test/command.ts'
import { startFakeProvider } from '#test/fake-provider.ts'
import { gitRepo } from '#test/git-repo.ts'
import { codeBlocks, commandsIn, PAGES } from '#test/manual.ts'
import { ROOT } from '#test/paths.ts'
import { afterTest, scratch, writeFiles } from '#test/scratch.ts'
import { openTestVault } from '#test/vault.ts'
import { bundleAround } from '../src/main/bundle.ts'
import { createProgram } from '../src/main/cli/program.ts'
import { TERMINAL_REMEDIES } from '../src/main/cli/remedies.ts'

const BUNDLE = bundleAround(pathToFileURL(join(ROOT, 'out/main/cli.js')).href)

/** The real tree of commands, which stops short of every action. */
async function idleProgram() {
  const { program, cli } = await createProgram(BUNDLE)
  afterTest(cli.core.close)
  let printed = ''
  const write = (text) => {
    printed += text
  }
  const below = (command) => [command, ...command.commands.flatMap(below)]
  const commands = below(program)
  for (const command of commands) command.configureOutput({ writeOut: write, writeErr: write })
  // The root's hook comes before every other hook and action.
  program.hook('preAction', (_, reached) => {
    throw Object.assign(new Error('Parsed'), { reached, exitCode: 0 })
  })
  return {
    commands,
    helpOf(command) {
      printed = ''
      command.outputHelp()
      return printed
    },
    /** The command that the words would run, or why they are refused. */
    parse(words) {
      try {
        program.parse(words, { from: 'user' })
        return { refusal: 'It names no command.' }
      } catch ({ reached, exitCode, message }) {
        return { reached, refusal: exitCode === 0 ? null : message }
      }
    },
  }
}

/** Runs a command in this process, which spares it the start of a new one. */
async function run(words) {
  const { program, cli } = await createProgram(BUNDLE)
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true)
  try {
    await program.parseAsync(words, { from: 'user' })
    return { code: process.exitCode ?? 0, stdout: write.mock.calls.map(([text]) => text).join('') }
  } finally {
    write.mockRestore()
    process.exitCode = 0
    await cli.core.close()
  }
}

function enterScratch(files = {}) {
  const home = scratch(files)
  process.chdir(home)
  afterTest(() => process.chdir(ROOT))
  return home
}

/** Runs the block of a page that holds a command. `adapt` puts in the reader's own paths and servers. */
function follower(vault, adapt = (words) => words) {
  return async (page, command) => {
    const block = codeBlocks(`docs/${page}.md`).find((text) => text.includes(`holdfast ${command}`))
    const said = []
    for (const words of commandsIn(block)) {
      const noPdf = words[0] === 'brief' ? ['--no-pdf'] : []
      const { code, stdout } = await run([...adapt(words), ...noPdf, '--vault', vault])
      // Three tasks and one model can't meet the controls.
      expect(code, `${words.join(' ')}\n${stdout}`).toBe(words[0] === 'controls' ? 1 : 0)
      said.push(stdout)
    }
    return said.join('\n')
  }
}

test('every command that a message advises exists', async () => {
  const { parse } = await idleProgram()
  const advised = Object.values(TERMINAL_REMEDIES).flatMap((remedy) =>
    [...String(remedy).matchAll(/holdfast ([a-z ]+)/g)].map(([, words]) => words.trim().split(' ')),
  )
  expect(advised.length).toBeGreaterThan(10)
  expect(advised.filter((words) => /unknown command/.test(parse(words).refusal))).toEqual([])
})

test("every command's help has an example of that command, and every example parses", async () => {
  const { commands, helpOf, parse } = await idleProgram()
  const isWithin = (command, group) =>
    Boolean(command) && (command === group || isWithin(command.parent, group))
  const faults = commands.flatMap((command) => {
    const name = `${command.parent?.name()} ${command.name()}`
    const examples = commandsIn(helpOf(command).split('\nExample:\n')[1] ?? '').map(parse)
    const refusals = examples.flatMap(({ refusal }) => (refusal ? `${name}: ${refusal}` : []))
    return examples.some(({ reached }) => isWithin(reached, command))
      ? refusals
      : [`${name}: no example`, ...refusals]
  })
  expect(faults).toEqual([])
  expect(commands.length).toBeGreaterThan(100)
})

test("every command in the manual's code blocks parses, and a wrong one would not", async () => {
  const { parse } = await idleProgram()
  const lines = PAGES.flatMap((page) =>
    codeBlocks(page)
      .flatMap(commandsIn)
      .map((words) => ({ page, line: words.join(' '), refusal: parse(words).refusal })),
  )
  expect(lines.filter(({ refusal }) => refusal)).toEqual([])
  expect(lines.length).toBeGreaterThan(40)
  const wrong = commandsIn('holdfast suite sael x\nholdfast status \\\n --loud\nholdfast traces # --suite x')
  expect(wrong.map((words) => parse(words).refusal)).toEqual([
    expect.stringContaining("unknown command 'sael'"),
    expect.stringContaining("unknown option '--loud'"),
    expect.stringContaining("'--suite <id>' not specified"),
  ])
})

test("the README's block runs in a shell as it is written", () => {
  const { home, env } = commandLine()
  writeFiles(home, { 'logs/results.json': soundRows() })
  const block = codeBlocks('README.md').find((text) => text.includes('holdfast init'))
  const script = `holdfast() { "$NODE" "$BIN" "$@"; }\n${block}`
  const more = { HOLDFAST_VAULT: '', NODE: process.execPath, BIN: join(ROOT, 'bin/holdfast.js') }
  expect(
    spawnSync('sh', ['-ec', script], { cwd: home, env: { ...env, ...more }, encoding: 'utf8' }),
  ).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Recovery key.*Imported \d+ traces.*Rank.*Wrote brief\.md.*intact/s),
  })
})

test("by the manual's commands, a custodian adds three tasks, seals them, runs a model, audits them and issues a brief", async () => {
  const { url } = await startFakeProvider()
  const { folder, call } = await openTestVault()
  const home = enterScratch()
  symlinkSync(join(ROOT, 'examples'), join(home, 'examples'))
  const yours = {
    'SHA256:…': (await call('vault.status', {})).fingerprint,
    'http://127.0.0.1:8080/v1': url,
    'support-bot': 'tool-failures',
  }
  const follow = follower(folder, (words) => words.map((word) => yours[word] ?? word))
  expect(await follow('writing-tasks', 'suite add')).toContain('3 tasks added')
  expect(await follow('holdouts', 'suite seal')).toMatch(/sealed over 3 tasks.*Verified/s)
  await follow('running-models', 'run')
  const traces = (await call('traces.list', { suite: 'tool-failures' })).items
  expect(traces.filter(({ status, outputTokens }) => status !== 'error' && outputTokens > 0)).toHaveLength(9)
  expect(await follow('audit', 'audit')).toContain('give-up')
  expect(await follow('briefs', 'brief')).toContain('It is brief 1, prepared for Support desk')
  expect(await follow('briefs', 'verify')).toContain('Verified')
  expect(readFileSync(join(home, 'brief-march/brief.md'), 'utf8')).toContain('local/small')
})

test('the walk from results ends in a brief that verifies', async () => {
  const { folder } = await openTestVault()
  const home = enterScratch({ 'logs/results.json': soundRows() })
  expect(await follower(folder)('walks', 'import')).toMatch(/Imported.*Rank.*Review 1.*is intact/s)
  expect(readFileSync(join(home, 'brief/brief.md'), 'utf8')).toContain('Which model should answer tickets?')
})

test('the walk from a repository ends in a brief on two agents, of which one mends the fault', async () => {
  const { repo, commit } = gitRepo()
  commit('Start', { 'src/sum.sh': FAULTY })
  commit('Adding gives a difference', { 'src/sum.sh': FIXED, 'test/new.sh': HIDDEN_TESTS })
  const { url } = await startFakeProvider()
  const { folder, call } = await openTestVault()
  const home = enterScratch()
  const { command, reads } = littleAgent({ api: 'responses' })
  const agents = { codex: "sed -i 's/$1 - $2/$1 + $2/' src/sum.sh", 'mini-swe-agent': 'true' }
  const adapt = (words) => {
    const [first, second, third, ...rest] = words
    if (first === 'task') return [first, second, repo, ...rest, '--test', 'sh test/new.sh']
    if (first === 'provider' && second === 'add') return [...words.with(6, 'PATH'), '--base-url', url]
    if (first !== 'agent') return words
    const program = ['--command', `${command}; ${agents[rest[1]]}`, '--read', ...reads]
    return [first, second, third, ...program, '--agent-version', '1', ...rest.slice(2)]
  }
  expect(await follower(folder, adapt)('walks', 'task mine')).toMatch(/sealed over 1 task.*is intact/s)
  expect((await call('suites.leaderboard', { suite: 'shop' })).models).toMatchObject([
    { model: 'codex@1+openai/gpt-5.5', passed: 3 },
    { model: 'mini@1+openai/gpt-5.5', passed: 0 },
  ])
  expect(readFileSync(join(home, 'brief-shop/brief.md'), 'utf8')).toContain('Which agent should we buy?')
})
