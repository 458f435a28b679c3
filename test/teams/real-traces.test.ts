import { join } from 'node:path'
import { expect, test } from 'vitest'
import { eachStep, readPatch, readTests, readTrace } from '#core/benchmark/traces/read.ts'
import { blindView } from '#core/review/traces/blind.ts'
import { LACKS_REAL_TRACES, REAL_TRACES } from '#test/paths.ts'
import { scratch } from '#test/scratch.ts'
import { vaultOf } from '#test/team.ts'

const FOLDERS = ['mini-swe-agent', 'inspect-json']

function evidenceOf(db, traceId) {
  const { output, imageList, score, model } = readTrace(db, traceId)
  const [steps, patch, tests] = [[...eachStep(db, traceId)], readPatch(db, traceId), readTests(db, traceId)]
  return { output, imageList, score, model, steps, patch, tests }
}

test.skipIf(LACKS_REAL_TRACES)(
  "real traces reach a reviewer whole, or as the custodian's blind desk shows them",
  async () => {
    const [custodian, reviewer] = await Promise.all(['Test lab', 'Reviewer A'].map(vaultOf))
    const { call, db } = custodian
    const { imported } = await call('imports.run', {
      suite: 'real',
      paths: FOLDERS.map((name) => join(REAL_TRACES, name)),
    })
    await call('team.enrol', { file: await reviewer.identity() })
    for (const blind of [true, false]) {
      const { id: queue } = await call('queues.create', { suite: 'real', blind })
      const { out } = await call('packs.make', { queue, to: reviewer.name, out: scratch() })
      await reviewer.call('packs.receive', { file: out, signer: custodian.fingerprint })
    }
    const sent = db.all(
      'SELECT alias, trace_id AS traceId, hidden FROM sent_traces JOIN traces t ON t.ref = trace_ref',
    )
    expect(imported).toBeGreaterThan(20)
    expect(sent).toHaveLength(2 * imported)
    for (const { alias, traceId, hidden } of sent) {
      const view = blindView(db, traceId)
      const blind = () => ({
        model: null,
        score: null,
        tests: [],
        steps: view.steps(0, 5000).items,
        patch: view.patch(),
      })
      const expected = hidden ? blind() : evidenceOf(db, traceId)
      const { output, imageList, ...rest } = evidenceOf(reviewer.db, alias)
      expect(hidden ? rest : { output, imageList, ...rest }).toEqual(expected)
    }
  },
)
