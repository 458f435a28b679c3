import { Eye, SearchX } from 'lucide-react'
import type { ReactNode } from 'react'
import { useRef } from 'react'
import { describePlace, MOST_HITS_COUNTED, type SearchHit } from '#shared/model/search.ts'
import { counted, showCount } from '#shared/text/display.ts'
import { go, openSuite, useKeptScroll } from '../../app/navigation.ts'
import { useJobCall } from '../../client/jobs.ts'
import { useAction } from '../../client/queries.ts'
import { spelledOut } from '../../editor/hidden-characters.ts'
import { ResultBadge, SplitBadge } from '../../ui/badges.tsx'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Failure } from '../../ui/notice.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { showOnOpen } from '../evidence/pane/store.ts'
import { changeSearch, useSearch } from './search-store.ts'

// A page at a time, since each snippet of a revealed holdout is an exposure.
const PAGE = 50
const TABS = { patch: 'Diff', answer: 'Answer' }

export function SearchResults({ suite }: { suite: string }): ReactNode {
  const { text, isEverywhere, filter, pages } = useSearch()
  const search = useJobCall('search.run', {
    text,
    suite: isEverywhere ? undefined : suite,
    filter,
    after: pages.at(-1),
    limit: PAGE,
    isWide: true,
  })
  const list = useRef<HTMLElement>(null)
  useKeptScroll(list, search.data !== undefined)
  const reveal = useAction('holdouts.reveal')
  if (search.error)
    return (
      <div className="empty">
        <Failure error={search.error} />
        <Button onClick={() => search.refetch()}>Try again</Button>
      </div>
    )
  if (!search.data)
    return (
      <div className="search-progress page">
        <JobProgress tracked={search.tracked} label="Searching" />
      </div>
    )
  const { items, next, total = items.length } = search.data
  if (items.length === 0 && pages.length === 1)
    return (
      <Empty icon={SearchX} title="No trace holds this text">
        The words must stand together and in this order. Try fewer of them, or loosen a filter.
      </Empty>
    )
  const passed = (pages.length - 1) * PAGE
  const maskedSuite = items.find((hit) => hit.snippet === null)?.suite
  return (
    <div className="with-bar">
      <div className="search-summary row">
        <span role="status" className="muted spacer">
          {counted(total, 'trace')}
          {total === MOST_HITS_COUNTED && ' or more'}
          {total > PAGE && `, showing ${showCount(passed + 1)} to ${showCount(passed + items.length)}`}
          {search.isFetching && `. ${search.tracked.progress?.label ?? 'Searching'}…`}
        </span>
        <Failure error={reveal.error} />
        {maskedSuite && (
          <>
            <span className="muted small">Each holdout that is shown is recorded as an exposure.</span>
            <Button icon={Eye} onClick={() => reveal.mutate({ suite: maskedSuite })}>
              Reveal all in {maskedSuite}
            </Button>
          </>
        )}
        {passed > 0 && (
          <Button onClick={() => changeSearch({ pages: pages.slice(0, -1) })}>Previous page</Button>
        )}
        {next !== null && (
          <Button onClick={() => changeSearch({ pages: [...pages, next] })}>Next page</Button>
        )}
      </div>
      <ScrollRegion ref={list} label="Results">
        {items.map((hit) => (
          <Hit key={hit.traceId} hit={hit} hits={items} text={text} suite={suite} />
        ))}
      </ScrollRegion>
    </div>
  )
}

function Hit({
  hit,
  hits,
  text,
  suite,
}: {
  hit: SearchHit
  hits: SearchHit[]
  text: string
  suite: string
}): ReactNode {
  const { traceId, place, snippet, match } = hit
  const open = (): void => {
    if (place?.kind === 'note') showOnOpen({ traceId, anchor: place.anchor })
    else if (place?.kind === 'step') showOnOpen({ traceId, tab: 'Transcript', anchor: place, find: text })
    else if (place?.kind !== 'name')
      showOnOpen({ traceId, tab: place ? TABS[place.kind] : undefined, find: text })
    const among = hits.filter((each) => each.suite === hit.suite).map((each) => each.traceId)
    if (hit.suite === suite) go({ name: 'trace', traceId, among })
    else openSuite(hit.suite, { name: 'trace', traceId, among })
  }
  return (
    <button type="button" className="search-hit stack tight" onClick={open}>
      <span className="row">
        <strong className="clip">{hit.task}</strong>
        <span className="muted clip">
          {[hit.suite !== suite && hit.suite, hit.model ?? 'Model unknown', place && describePlace(place)]
            .filter(Boolean)
            .join(' · ')}
        </span>
        <span className="spacer" />
        <SplitBadge split={hit.split} />
        <ResultBadge result={hit.result} />
      </span>
      {snippet !== null && match ? (
        <code className="wrap">
          {spelledOut(snippet.slice(0, match.start))}
          <mark>{spelledOut(snippet.slice(match.start, match.end))}</mark>
          {spelledOut(snippet.slice(match.end))}
        </code>
      ) : (
        <span className="muted small">Masked until this holdout is revealed.</span>
      )}
    </button>
  )
}
