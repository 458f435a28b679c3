import { Eye, SearchX } from 'lucide-react'
import type { ReactNode } from 'react'
import { describePlace, type SearchHit } from '#shared/model/search.ts'
import { counted, showCount } from '#shared/text/display.ts'
import { go, openSuite } from '../../app/navigation.ts'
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
import { useSearch } from './search-store.ts'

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
  })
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
  const { items, next } = search.data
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
          {passed === 0 && next === null
            ? counted(items.length, 'trace')
            : `Traces ${showCount(passed + 1)} to ${showCount(passed + items.length)}${next === null ? '' : ', and more follow'}`}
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
          <Button onClick={() => useSearch.setState({ pages: pages.slice(0, -1) })}>Previous page</Button>
        )}
        {next !== null && (
          <Button onClick={() => useSearch.setState({ pages: [...pages, next] })}>Next page</Button>
        )}
      </div>
      <ScrollRegion label="Results">
        {items.map((hit) => (
          <Hit key={hit.traceId} hit={hit} text={text} suite={suite} />
        ))}
      </ScrollRegion>
    </div>
  )
}

function Hit({ hit, text, suite }: { hit: SearchHit; text: string; suite: string }): ReactNode {
  const { traceId, place, snippet, match } = hit
  const open = (): void => {
    if (place?.kind === 'note') showOnOpen({ traceId, anchor: place.anchor })
    else if (place?.kind === 'step') showOnOpen({ traceId, tab: 'Transcript', anchor: place, find: text })
    else showOnOpen({ traceId, tab: place ? TABS[place.kind] : undefined, find: text })
    if (hit.suite === suite) go({ name: 'trace', traceId })
    else {
      // The search goes along, so that it is still there to come back to.
      openSuite(hit.suite, { name: 'trace', traceId })
      useSearch.setState({ suite: hit.suite })
    }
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
