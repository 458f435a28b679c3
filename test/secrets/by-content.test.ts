import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { statedAnswers } from '#core/benchmark/holdouts/stated-answers.ts'
import { maskOf } from '#core/benchmark/traces/mask-names.ts'
import { withoutMetadata } from '#core/lib/files/image-metadata.ts'
import { MASK } from '#shared/model/grade.ts'
import { runnableVault } from '#test/runs.ts'
import { scratch } from '#test/scratch.ts'

const suite = 'suite'
const PROMPT = 'A depot ships 95 crates of 50 bolts each to the harbour. How many bolts does it ship?'
const task = (more) => ({ prompt: PROMPT, checks: [{ type: 'number', value: 4750 }], ...more })
const bytes = (...parts) =>
  Buffer.concat(parts.map((part, index) => Buffer.from(part, index % 2 ? 'latin1' : 'hex')))
const GIF = '47494638396101000100800000000000ffffff'
const FRAME = '2c00000000010001000002024401003b'

test('a public copy of a holdout needs permission for holdouts, and exposes the original', async () => {
  const files = {
    'tasks/secret/task.yaml': task(),
    'tasks/copy/task.yaml': task({ split: 'public', prompt: `Be brief. ${PROMPT}` }),
  }
  const { call, run, addProvider } = await runnableVault(files)
  const hosted = await addProvider('hosted', {}, { allowHoldout: false })
  await expect(run({ models: ['hosted/large'], tasks: ['copy'] })).rejects.toThrow(
    'copy is a copy of the holdout secret',
  )
  expect(hosted.calls).toEqual([])
  await run({ tasks: ['copy'] })
  expect(await call('holdouts.exposures', { suite, task: 'secret' })).toMatchObject([
    { reason: 'A public copy of it was sent' },
  ])
  await expect(call('exports.traces', { suite, format: 'csv', out: scratch() })).rejects.toThrow(
    'is a copy of the holdout',
  )
})

test("a buyer's note may not state its own holdout's short answer, and a note's image leaves only when asked for", async () => {
  const { call, run, traces } = await runnableVault({ 'tasks/secret/task.yaml': task() })
  await run()
  const [{ traceId }] = await traces()
  await call('grades.save', {
    traceId,
    outcome: 'rejected',
    note: 'The right answer is 4,750.',
    forBuyer: true,
  })
  expect(await call('briefs.preview', { suite })).toMatchObject({
    kind: 'blocked',
    leaks: [{ passage: '4750' }],
  })

  const image = await call('notes.attach', {
    name: 'shot.gif',
    base64: bytes(`${GIF}21fe04`, 'home', `00${FRAME}`).toString('base64'),
  })
  await call('notes.save', { traceId, text: 'See this.', anchor: { kind: 'trace' }, images: [image] })
  const exported = async (more, name = 'a.jsonl') =>
    readFileSync(
      (
        await call('exports.traces', {
          suite,
          format: 'jsonl',
          out: join(scratch(), name),
          includeHoldouts: true,
          to: 'Archive',
          ...more,
        })
      ).out,
      'utf8',
    )
  expect(await exported({})).not.toContain('R0lGOD')
  expect(await exported({ withAttachments: true })).toContain(bytes(GIF + FRAME).toString('base64'))
  await expect(exported({}, 'a.xlsx')).rejects.toThrow('names a workbook')
})

test.each([
  ['B', 'It should have picked (B).', true],
  ['A', 'It made a slip.', false],
  ['Oslo', 'It never says OSLO', true],
  ['5', 'It took 15 steps, 2.5 s each.', false],
  ['北京', '答案是北京', true],
])('the expected value %s, in "%s"', (value, note, isStated) => {
  expect(statedAnswers({ checks: [{ type: 'equals', value }] }, note)).toEqual(isStated ? [value] : [])
})

test.each([
  [
    'image/png',
    ['89504e470d0a1a0a00000004', 'tEXthome', '0000000000000000', 'IEND', 'ae426082', 'home'],
    ['89504e470d0a1a0a00000000', 'IEND', 'ae426082'],
  ],
  [
    'image/jpeg',
    ['ffd8ffe10006', 'home', 'ffda000201ff0002ffd003fffe0006', 'home', 'ffd9', 'home'],
    ['ffd8ffda000201ff0002ffd003ffd9'],
  ],
  [
    'image/webp',
    ['', 'RIFF', '1a000000', 'WEBPVP8X', '020000001800', 'EXIF', '04000000', 'home'],
    ['', 'RIFF', '0e000000', 'WEBPVP8X', '020000001000'],
  ],
])('only what draws an %s is kept', (mediaType, given, kept) => {
  expect(withoutMetadata(bytes(...given), mediaType, 'shot')).toEqual(bytes(...kept))
  expect(() => withoutMetadata(bytes(...given).subarray(0, 14), mediaType, 'shot')).toThrow('damaged')
})

test('a blind reviewer sees no name by which a model or an agent calls itself', () => {
  const mask = maskOf(['acme/zephyr-9b-instruct', 'pilot@1.2+local/small'])
  expect(
    ['I am Sonnet 4.5', 'I am Zephyr', '我是Claude。', 'This is Pilot', 'Write a sonnet'].map(mask),
  ).toEqual([`I am ${MASK}`, `I am ${MASK}`, `我是${MASK}。`, `This is ${MASK}`, 'Write a sonnet'])
})
