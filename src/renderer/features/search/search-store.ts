import type { WindowPlace } from '#shared/api/places.ts'
import { stay, useNavigation } from '../../app/navigation.ts'

type Search = WindowPlace['search']

export function useSearch(): Search {
  return useNavigation((navigation) => navigation.search)
}

/** Any change but a turn of the page starts from the first page. */
export function changeSearch(change: Partial<Search>): void {
  stay({ search: { ...useNavigation.getState().search, pages: [0], ...change } })
}
