import type { Context } from '#core/storage/features/context.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import type { Params } from '#shared/api/index.ts'
import type { Page } from '#shared/api/method.ts'
import type { TraceSummary } from '#shared/model/trace.ts'
import { requireSuite } from '../tasks/suites.ts'
import { countByTask } from './counts.ts'
import { erasureRecord } from './erasures.ts'
import { filterChoices } from './filter-choices.ts'
import { countTraces, listTraces, neighboursOf, scans } from './list.ts'
import { partRecord } from './record.ts'
import { readWide, THREAD_FROM_TRACES, wideRead } from './wide-reads.ts'

const listJob = wideRead((db, { suite, filter, after, limit }: Params<'traces.list'>) =>
  listTraces(db, suite, filter, after, limit),
)
const countJob = wideRead((db, { suite, filter }: Params<'traces.count'>) => countTraces(db, suite, filter))
const choicesJob = wideRead((db, { suite }: Params<'traces.choices'>) => filterChoices(db, suite))
const neighboursJob = wideRead((db, { suite, filter, traceId }: Params<'traces.neighbours'>) =>
  neighboursOf(db, suite, filter, traceId),
)

export const traceFeature = {
  methods: {
    'traces.list': listPage,
    'traces.count': (context, params) =>
      countByTask(context.db(), params.suite, params.filter) ??
      readWide(context, countJob, params, scans(params.filter)),
    'traces.choices': (context, params) => readWide(context, choicesJob, params),
    'traces.neighbours': (context, params) => readWide(context, neighboursJob, params, scans(params.filter)),
  },
  jobs: { listJob, countJob, choicesJob, neighboursJob },
  records: [partRecord, erasureRecord],
} satisfies Feature

/** Most filters fill a page from the first few traces, and only the others need a thread. */
async function listPage(context: Context, params: Params<'traces.list'>): Promise<Page<TraceSummary>> {
  const { suite, filter, after, limit } = params
  const db = context.db()
  requireSuite(db, suite)
  if (!scans(filter)) return listTraces(db, suite, filter, after, limit)
  const first = db.value<number | null>(
    'SELECT min(ref) FROM traces WHERE suite = ? AND ref > ?',
    suite,
    after,
  )
  const near = listTraces(db, suite, filter, after, limit, (first ?? 0) + THREAD_FROM_TRACES)
  if (near.next !== null || countByTask(db, suite, filter) === near.items.length) return near
  return readWide(context, listJob, params)
}
