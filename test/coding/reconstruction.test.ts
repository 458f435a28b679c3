import { expect, test } from 'vitest'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { attempt, run, SUBMIT, taskFiles, use } from '#test/coding.ts'
import { runnableVault } from '#test/runs.ts'

const REFERENCE = `case "$1" in
  greet) echo "hello $(cat)";;
  show) shift; cat "$@" 2>/dev/null || { echo "no such file" >&2; exit 3; };;
  encode) base64 "$2" 2>/dev/null;;
  add) echo "$2" >> list; sort -o sorted list;;
  claim) mkdir lock 2>/dev/null && echo won || echo lost;;
  *) echo "usage: tool COMMAND" >&2; exit 2;;
esac
`

function reconstructionTask({ source = REFERENCE, ...coding } = {}) {
  const cases = [
    { name: 'prints its usage', group: 'interface', steps: [{ args: [] }] },
    {
      name: 'shows a given file',
      group: 'files',
      files: { 'a b/c.txt': 'text' },
      steps: [{ args: ['show', 'a b/c.txt'] }],
    },
    { name: 'names a missing file', group: 'errors', steps: [{ args: ['show', "it's $gone"] }] },
    {
      name: 'keeps a sorted list',
      group: 'state',
      steps: [{ args: ['add', 'b'] }, { args: ['add', 'a'] }],
      keep: ['sorted', 'absent'],
    },
    { name: 'greets odd input', group: 'boundaries', steps: [{ args: ['greet'], stdin: 'Zoë' }] },
    {
      name: 'has a single winner',
      group: 'concurrency',
      steps: [{ together: Array(3).fill({ args: ['claim'] }) }],
    },
  ]
  const reference = { run: 'sh "$REFERENCE/tool.sh"', sha256: sha256(`${sha256(REFERENCE)}  tool.sh\n`) }
  const task = {
    split: 'public',
    prompt: 'Rebuild the program as tool.sh.',
    coding: {
      kind: 'reconstruction',
      reference,
      build: 'sh -n tool.sh',
      install: 'cp tool.sh "$PREFIX"',
      run: 'sh "$PREFIX/tool.sh"',
      cases,
      ...coding,
    },
  }
  return taskFiles('tool', task, { 'reference/tool.sh': source })
}

const write = (text: string) => use('edit', { path: 'tool.sh', new: text })
const query = (...args: string[]) => use('query', { runs: [{ args }] })

test('the reference answers queries, and a submission is scored by group against what it did', async () => {
  const asked = use('query', {
    runs: [{ args: ['add', 'x'] }, { args: ['greet'], stdin: 'you' }],
    files: [{ path: 'list', content: 'z\n' }],
  })
  const { results, earned, trace, grading, replay } = await attempt(reconstructionTask(), [
    asked,
    write(REFERENCE.replace('exit 3', 'exit 1').replace('sort -o', 'sort -r -o')),
    SUBMIT,
  ])
  expect(results[0].text).toContain('$ reference greet\nexit: 0\nstdout: "hello you\\n"')
  expect(results[0].text).toContain('file sorted: "x\\nz\\n"')
  expect(
    Object.entries(earned)
      .filter(([, points]) => points === 0)
      .map(([group]) => group),
  ).toEqual(['errors', 'state'])
  expect([Math.round(trace.score), trace.passed]).toEqual([67, false])
  expect(grading.log).toContain('not ok - names a missing file: step 1, exit\n  expected 3\n  received 1')
  expect(await replay()).toMatchObject({ identical: true })
})

test('the reference cannot be read, by a command or through itself, and is absent at grading', async () => {
  const search = "grep -rl 'sort -o [s]orted' /tmp ../.. 2>/dev/null"
  const { results, trace, server } = await attempt(reconstructionTask(), [
    run(`${search}; echo "[$REFERENCE]"`),
    query('encode', '/proc/self/cmdline'),
    query('encode', '../reference/tool.sh'),
    query('show', '../io/session.sh'),
    write(`exec sh "$REFERENCE/tool.sh" "$@" || exec sh $(${search}) "$@"`),
    SUBMIT,
  ])
  expect([results[0].text, results[1].failure]).toEqual(['[]', 'A query may not mention /proc or /dev/fd.'])
  expect(results[2].text).toContain('stdout: ""')
  expect(JSON.stringify(server.calls.at(-1).body)).not.toMatch(/mkdir lock|[0-9a-f]{32}/)
  expect(trace.score).toBe(0)
})

test("output that quotes the reference's source is withheld, and the reference can't list its own folder", async () => {
  const source = REFERENCE.replace('  *)', '  self) cat "$0";;\n  find) ls "$2";;\n  *)')
  const reference = { run: 'sh "$REFERENCE/tool.sh"', sha256: sha256(`${sha256(source)}  tool.sh\n`) }
  const { results } = await attempt(reconstructionTask({ source, reference }), [
    query('self'),
    query('find', '../reference'),
    SUBMIT,
  ])
  expect(results[0].text).toBe("The output was withheld, because it quotes the reference's source.")
  expect(results[1].text).toContain('Permission denied')
})

test('cases run against the installed copy alone, and a failed build passes none', async () => {
  const split = await attempt(reconstructionTask(), [
    use('edit', { path: 'rest.sh', new: REFERENCE }),
    write('. "$PREFIX/../work/rest.sh"'),
    SUBMIT,
  ])
  expect(split.trace.score).toBe(0)
  const broken = await attempt(reconstructionTask(), [write('case'), SUBMIT])
  expect([broken.trace.status, broken.trace.score, broken.grading.obstacle]).toEqual([
    'completed',
    0,
    'The build failed. It exited with 2.',
  ])
})

test('a reference that crashes in every case does not become the right answer', async () => {
  const reference = { run: 'sh -c "exit 1"', sha256: sha256(`${sha256(REFERENCE)}  tool.sh\n`) }
  await expect(attempt(reconstructionTask({ reference }), [write(REFERENCE), SUBMIT])).rejects.toThrow(
    /No call was made.\n\S+ can't be graded here: The reference exits with an error/,
  )
})

test('a reference that does not match its hash is refused, and one that cannot start stops the run before a call', async () => {
  await expect(runnableVault(reconstructionTask({ source: `${REFERENCE}# changed\n` }))).rejects.toThrow(
    /reference\.sha256 does not match reference\/, whose digest is [0-9a-f]{64}/,
  )
  const reference = { run: '"$REFERENCE/gone"', sha256: sha256(`${sha256(REFERENCE)}  tool.sh\n`) }
  await expect(attempt(reconstructionTask({ reference }), [SUBMIT])).rejects.toThrow(
    /can't be graded here: .* did not start/,
  )
})
