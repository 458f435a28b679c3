import './search.css'
import { Search } from 'lucide-react'
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react'
import type { SearchFilter } from '#shared/api/search.ts'
import type { SuiteSummary } from '#shared/api/suites.ts'
import { MAX_SEARCH_LENGTH, type SearchArea } from '#shared/model/search.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { Form, Select } from '../../ui/field.tsx'
import { FilterSelects } from '../traces/filter-selects.tsx'
import { SearchResults } from './search-results.tsx'
import { changeSearch, useSearch } from './search-store.ts'

export function SearchScreen({ suite }: { suite: SuiteSummary }): ReactNode {
  const { text, isEverywhere, filter } = useSearch()
  const [typed, setTyped] = useState(text)
  const input = useRef<HTMLInputElement>(null)
  const suites = useCall('suites.list', {}).data ?? []
  const models = [...new Set((isEverywhere ? suites : [suite]).flatMap((each) => each.models))]
  useLayoutEffect(() => input.current?.focus(), [])
  const narrow = (part: SearchFilter): void =>
    changeSearch({ text: typed.trim(), filter: { ...filter, ...part } })
  return (
    <div className="with-bar">
      <search className="bar">
        <h1 className="unseen">Search</h1>
        <Form className="search-bar row" onSubmit={() => narrow({})}>
          <input
            ref={input}
            type="search"
            aria-label="Text to search for"
            placeholder="An id, or text in a transcript, patch or note"
            autoComplete="off"
            maxLength={MAX_SEARCH_LENGTH}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
          <Button type="submit" kind="primary">
            Search
          </Button>
          <Select
            aria-label="Suites"
            value={isEverywhere ? 'all' : 'this'}
            options={[
              ['this', 'This suite'],
              ['all', 'All suites'],
            ]}
            onChange={(scope) =>
              changeSearch({ isEverywhere: scope === 'all', filter: { ...filter, model: undefined } })
            }
          />
          <Select<SearchArea | ''>
            aria-label="Look in"
            value={filter.in ?? ''}
            options={[
              ['', 'Everything'],
              ['transcripts', 'Transcripts'],
              ['patches', 'Patches'],
              ['notes', 'Notes'],
            ]}
            onChange={(area) => narrow({ in: area || undefined })}
          />
          <FilterSelects models={models} filter={filter} onChange={narrow} />
        </Form>
      </search>
      {text ? (
        <SearchResults suite={suite.id} />
      ) : (
        <Empty icon={Search} title="Search ids, transcripts, patches and notes">
          Type a task's id, an error message, a line of code or part of a word, and press Enter. It is found
          as written, in any case.
        </Empty>
      )}
    </div>
  )
}
