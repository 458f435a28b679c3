import type { ReadDb } from '#core/storage/database/database.ts'
import { toPage } from '#core/storage/database/paging.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Reporter } from '#shared/api/events.ts'
import type { Output, Params } from '#shared/api/index.ts'
import type { SearchFilter } from '#shared/api/search.ts'
import { finderOf } from '#shared/model/find-text.ts'
import type { SearchHit } from '#shared/model/search.ts'
import { MOST_HITS_COUNTED } from '#shared/model/search.ts'
import { resultOf } from '#shared/model/trace.ts'
import { summaryOf } from '../traces/list.ts'
import { catchUp } from './catch-up.ts'
import { AREAS, type IndexedText, passageReader, TRACE_BITS } from './passages.ts'
import { snippetOf } from './snippet.ts'
import { candidateQuery } from './trigrams.ts'

type Search = Params<'search.run'>
type Labels = Omit<SearchHit, 'snippet' | 'match' | 'place'>
type Candidate = IndexedText & { traceRef: number; suite: string }

/** Nothing in the result is masked yet. */
export async function findTraces(job: Job, search: Search): Promise<Output<'search.run'>> {
  await catchUp(job, { inBackground: false })
  return job.vault.db.snapshot((db) => {
    if (!search.isWide)
      return toPage([...hitsOf(db, search, job).take(search.limit + 1)], search.limit, ({ hit }) => hit)
    const from = (after: number, most: number): Found[] => {
      const both = [namesHolding, hitsOf].flatMap((source) => [
        ...source(db, { ...search, after }, job).take(most),
      ])
      return [...new Map(both.map((each) => [each.ref, each])).values()]
        .sort((a, b) => a.ref - b.ref)
        .slice(0, most)
    }
    const counted = from(0, MOST_HITS_COUNTED)
    const rows =
      counted.length < MOST_HITS_COUNTED
        ? counted.filter(({ ref }) => ref > search.after)
        : from(search.after, search.limit + 1)
    return {
      ...toPage(rows.slice(0, search.limit + 1), search.limit, ({ hit }) => hit),
      total: counted.length,
    }
  })
}

interface Found {
  ref: number
  hit: SearchHit
}

function* namesHolding(db: ReadDb, { text, suite, after, filter }: Search): Generator<Found> {
  if (filter.in) return
  const find = finderOf(text)
  for (const row of db.iterate<Pick<Candidate, 'traceRef' | 'suite'> & { names: string }>(
    `SELECT t.ref AS traceRef, t.suite, concat_ws(' · ', k.id, t.model, t.trace_id) AS names
     FROM visible_traces t CROSS JOIN tasks k ON k.ref = t.task_ref
     WHERE t.ref > @after AND (@suite IS NULL OR +t.suite = @suite) AND instr(lower(names), lower(@text)) ORDER BY t.ref`,
    { text, after, suite: suite ?? null },
  )) {
    const [span] = find(row.names, 1)
    const labels = span && labelsOf(db, row, filter)
    if (labels)
      yield { ref: row.traceRef, hit: { ...labels, ...snippetOf(row.names, span), place: { kind: 'name' } } }
  }
}

/** The index only rules passages out. Each that is left is read, so a hit is exact and up to date. */
function* hitsOf(db: ReadDb, search: Search, reporter: Reporter): Generator<Found> {
  const find = finderOf(search.text)
  const total = db.value<number>('SELECT coalesce(max(ref), 0) FROM traces')
  let open: { ref: number; labels: Labels | null; read: ReturnType<typeof passageReader> } | undefined
  for (const candidate of candidatesOf(db, search)) {
    const ref = candidate.traceRef
    reporter.progress({ label: 'Searching', done: ref, total })
    if (search.filter.in && AREAS[candidate.kind] !== search.filter.in) continue
    if (open?.ref !== ref)
      open = { ref, labels: labelsOf(db, candidate, search.filter), read: passageReader(db, ref) }
    const { labels } = open
    const standing = labels && open.read(candidate)
    if (!standing) continue
    for (const text of standing.texts) {
      const [span] = find(text, 1)
      if (!span) continue
      yield { ref, hit: { ...labels, ...snippetOf(text, span), place: standing.place } }
      open.labels = null
      break
    }
  }
}

function candidatesOf(db: ReadDb, { text, suite, after }: Search): Iterable<Candidate> {
  const query = candidateQuery(text)
  const [from, ref] = query
    ? ['search_index(@query) i CROSS JOIN search_passages p ON p.ref = i.rowid', 'i.rowid']
    : ['search_passages p', 'p.ref']
  return db.iterate<Candidate>(
    `SELECT t.ref AS traceRef, t.suite, p.kind, p.subject, p.step
     FROM ${from} CROSS JOIN visible_traces t ON t.ref = p.ref >> ${TRACE_BITS}
     WHERE ${ref} >= (@after + 1) << ${TRACE_BITS} AND (@suite IS NULL OR t.suite = @suite) ORDER BY ${ref}`,
    { query, after, suite: suite ?? null },
  )
}

/** `null` if the filter leaves the trace out. */
function labelsOf(
  db: ReadDb,
  { traceRef, suite }: Pick<Candidate, 'traceRef' | 'suite'>,
  filter: SearchFilter,
): Labels | null {
  const summary = summaryOf(db, traceRef)
  const { traceId, task, model, split } = summary
  const labels = { traceId, suite, task, model, split, result: resultOf(summary) }
  const names = ['model', 'task', 'split', 'result'] as const
  return names.every((name) => filter[name] === undefined || filter[name] === labels[name]) ? labels : null
}
