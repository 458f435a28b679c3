import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { guardCell, unguardCell } from '#core/lib/tables/formulas.ts'
import { scratch } from '#test/scratch.ts'
import { suiteFolder } from '#test/suites.ts'
import { team } from '#test/team.ts'

const suite = { suite: 'suite' }

async function tables() {
  const { custodian } = await team()
  const { call } = custodian
  return {
    ...custodian,
    importing: (text) => call('grades.import', { ...suite, file: join(scratch({ 'g.csv': text }), 'g.csv') }),
    async exporting(options = {}) {
      const report = await call('grades.export', { ...suite, out: scratch(), ...options })
      return { ...report, rows: parse(readFileSync(report.out), { bom: true, columns: true }) }
    },
    grades: async (traceId) => (await call('traces.get', { traceId })).grades,
  }
}

test('a table as a spreadsheet saves it gives unsigned grades, names its bad rows, and adds nothing twice', async () => {
  const { importing, grades, call } = await tables()
  await call('grades.save', { traceId: 'wrong-okapi-2', outcome: 'rejected' })
  const lines = [
    'Grades for March;;;',
    'Trace ID;Reviewer;Outcome;Note',
    'late-zebra-9;Zoë;Partial;None',
    'late-zebra-9;ZOË ;Accepted with review;"Two\r\nlines; “quoted”"',
    'nowhere;Zoë;accepted;',
    'late-okapi-2;Zoë;4;',
    'late-okapi-2;;accepted;',
    'wrong-okapi-2;Test lab;accepted;',
  ]
  const file = Buffer.from(lines.join('\r\n').replace('“', '\x93').replace('”', '\x94'), 'latin1')
  expect(await importing(file)).toMatchObject({
    imported: 2,
    warnings: [{ message: expect.stringContaining('line 4, the later row counts') }],
    rejected: [
      { where: 'line 6', reason: 'There is no trace "nowhere".' },
      { where: 'line 7', reason: expect.stringContaining('outcome "4" must be one of') },
      { where: 'line 8', reason: 'reviewer: must not be empty.' },
      { where: 'line 9', reason: expect.stringContaining('Test lab has signed another grade') },
    ],
  })
  expect(await importing(file)).toMatchObject({ imported: 0, duplicates: 2 })
  expect(await grades('late-zebra-9')).toMatchObject([
    { reviewer: 'Zoë', signed: false, blind: null, current: false, note: 'None' },
    { reviewer: 'Zoë', outcome: 'accepted-with-review', current: true, note: 'Two\nlines; “quoted”' },
  ])
  expect((await importing('trace,who\n1,2')).rejected).toMatchObject([{ where: 'line 1' }])
  expect(await importing('traceId,reviewer,outcome\nbroken-zebra-9,A,partial\n"x,B,partial')).toMatchObject({
    imported: 0,
    rejected: [{ reason: expect.stringContaining('never closed') }],
  })
})

test('an export keeps formulas as text, and another vault imports it to the letter', async () => {
  const [from, to] = [await tables(), await tables()]
  const note = '=HYPERLINK("x"), 日本語\n-1'
  await from.call('grades.save', {
    traceId: 'wrong-zebra-9',
    outcome: 'partial',
    note,
    failureReason: 'Incomplete',
  })
  await from.call('notes.save', {
    traceId: 'wrong-zebra-9',
    anchor: { kind: 'step', step: 1 },
    text: 'Here.',
  })
  await from.importing('traceId,reviewer,outcome\nwrong-okapi-2,@home,rejected')
  const { rows, out } = await from.exporting()
  expect(rows).toMatchObject([
    { note: `'${note}`, signed: 'true', anchoredNotes: 'On step 2: Here.' },
    { reviewer: "'@home", signed: 'false', blind: '' },
  ])
  expect(await from.importing(readFileSync(out))).toMatchObject({ imported: 0, duplicates: 2, rejected: [] })
  await to.importing(readFileSync(out))
  expect(await to.grades('wrong-zebra-9')).toMatchObject([
    { note, failureReason: 'Incomplete', signed: false },
  ])
  expect(await to.grades('wrong-okapi-2')).toMatchObject([{ reviewer: '@home' }])
  await expect(from.exporting({ out })).rejects.toThrow('exists')
})

test('any text is written so that no spreadsheet runs it, and is read back exactly', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."'=+-@\t\r a1"), maxLength: 4 }), (text) => {
      expect(guardCell(text)).not.toMatch(/^\s*[=+\-@]|^[\t\r]/)
      expect(unguardCell(guardCell(text))).toBe(text)
    }),
    { seed: 6, numRuns: 1000 },
  )
})

test('text about a holdout leaves only for a named recipient, as an exposure', async () => {
  const { call, exporting } = await tables()
  const exposures = async () =>
    (await call('holdouts.exposures', suite)).filter(({ kind }) => kind === 'export')
  await call('grades.save', { traceId: 'broken-zebra-9', outcome: 'partial', note: 'It skips the kettle.' })
  await call('grades.save', { traceId: 'late-zebra-9', outcome: 'partial' })
  expect(await exporting()).toMatchObject({ withheld: 1, holdouts: 0, rows: [{ note: '' }, { note: '' }] })
  expect(await exposures()).toEqual([])
  expect((await exporting({ to: 'The auditor' })).rows[1].note).toBe('It skips the kettle.')
  expect(await exposures()).toMatchObject([{ task: 'broken', recipient: 'The auditor' }])
  const note = 'Like: a parcel of violet umbrellas arrived nineteen days late at the lighthouse.'
  await call('grades.save', { traceId: 'wrong-zebra-9', outcome: 'partial', note })
  for (const options of [{}, { to: 'The auditor' }])
    await expect(exporting(options)).rejects.toThrow('prompt of the holdout late')
})

test('a note may not quote the holdout of another suite that has the same id as its own task', async () => {
  const { call } = (await team()).custodian
  const prompt = 'Seven crates of marmalade were left beside the harbour crane during the spring tide. Reply.'
  const tasks = { wrong: { split: 'holdout', prompt, checks: [{ type: 'contains', value: 'apologies' }] } }
  await call('suites.add', { path: suiteFolder(tasks, { id: 'second' }) })
  await call('grades.save', { traceId: 'wrong-zebra-9', outcome: 'partial', note: `As in: ${prompt}` })
  await expect(call('grades.export', { suite: 'suite', out: scratch() })).rejects.toThrow('the holdout wrong')
})
