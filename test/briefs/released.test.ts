import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Decrypter } from 'age-encryption'
import { expect, test } from 'vitest'
import { matchTrace } from '#core/reports/challenges/match-trace.ts'
import { ROOT } from '#test/paths.ts'
import { startCore } from '#test/vault.ts'

const at = (path) => join(ROOT, 'test/released', path)
const brief = at('challenge-1/brief')

// It is a correction that follows a rollover, so it has every field of its format.
test('a brief of the third format is still recomputed, and agrees with the month before', async () => {
  const verification = await startCore().call('briefs.verify', { path: at('brief-3'), brief })
  expect(verification).toMatchObject({ problems: [], recomputed: true })
})

// The key is from age-keygen, and the brief has the second format.
test('the answer to a challenge still opens, and its patch is tied to the digest', async () => {
  const [path, key] = [at('challenge-1/answer.age'), at('challenge-1/sample.key')]
  const { problems, disclosed } = await startCore().call('briefs.verify', { path, key, brief })
  expect(problems).toEqual([])
  expect(disclosed.traces.map(({ patch }) => patch)).toEqual(Array(2).fill(expect.stringContaining('+7')))

  const decrypter = new Decrypter()
  decrypter.addIdentity(readFileSync(key, 'utf8').trim().split('\n').at(-1))
  const {
    traces: [trace],
    bodies,
  } = JSON.parse(await decrypter.decrypt(readFileSync(path), 'text')).answer
  const stated = JSON.parse(readFileSync(join(brief, 'evidence.json'), 'utf8')).traces.find(
    ({ digest }) => digest === trace.digest,
  )
  for (const changed of [{}, JSON.parse(JSON.stringify(bodies).replace('+7', '+8'))])
    expect(matchTrace(trace, changed, stated, { format: 3 })).toBe(
      'has a patch that is missing or was changed',
    )
})
