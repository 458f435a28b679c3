import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { LACKS_REAL_TRACES, REAL_TRACES } from '#test/paths.ts'
import { openTestVault } from '#test/vault.ts'

test.skipIf(LACKS_REAL_TRACES)(
  'on model-labelled trajectories, the rules have a precision of 0.9 and a recall of 0.8',
  async () => {
    const labelled = JSON.parse(readFileSync(join(REAL_TRACES, 'behaviour-labels.json'), 'utf8'))
    const { call } = await openTestVault()
    const judged = []
    for (const [suite, traces] of Map.groupBy(labelled, ({ file }) => file.split('/')[1])) {
      await call('imports.run', { suite, paths: [join(REAL_TRACES, 'behaviours', suite)] })
      expect(await call('findings.scan', { suite })).toMatchObject({ scanned: traces.length })
      const findings = await call('findings.list', { suite })
      expect(findings.filter(({ kind }) => kind === 'tampered')).toEqual([])
      for (const { task, labels, borderline } of traces)
        for (const [kind, isTrue] of Object.entries(labels))
          if (isTrue !== null && !borderline.includes(kind))
            judged.push({
              suite,
              task,
              kind,
              isTrue,
              isFlagged: findings.some((each) => each.task === task && each.kind === kind),
            })
    }
    const right = judged.filter(({ isTrue, isFlagged }) => isTrue && isFlagged).length
    const wrong = JSON.stringify(judged.filter(({ isTrue, isFlagged }) => isTrue !== isFlagged))
    expect(right / judged.filter(({ isFlagged }) => isFlagged).length, wrong).toBeGreaterThanOrEqual(0.9)
    expect(right / judged.filter(({ isTrue }) => isTrue).length, wrong).toBeGreaterThanOrEqual(0.8)
  },
)
