import { type RefObject, useLayoutEffect } from 'react'
import { create } from 'zustand'
import type { Screen, WindowPlace } from '#shared/api/places.ts'
import type { TraceFilter } from '#shared/api/traces.ts'
import { call } from '../client/core.ts'
import { finishBeforeLock } from './lock-state.ts'

// The router. Each place is an entry of the browser's history, so Back and Forward work, but the entry holds only a random
// key and the address never changes: a browser writes both to disk. What a key stands for is in the vault.

interface Navigation extends Omit<WindowPlace, 'scroll'> {
  /** Of the history's entry. `null` until the vault has said where the window was. */
  key: string | null
  /** The ways to start a suite, which any screen can offer. */
  suiteDialog: 'new' | 'folder' | 'list' | 'commit' | 'history' | null
}

interface Entry {
  key: string
  /** The name of the screen that Back leads to. */
  from?: Screen['name']
}

const NO_SEARCH: WindowPlace['search'] = { text: '', isEverywhere: false, filter: {}, pages: [0] }
const HOME: WindowPlace = { suite: null, screen: { name: 'suite' }, filter: {}, search: NO_SEARCH, scroll: 0 }

export const useNavigation = create<Navigation>(() => ({ ...HOME, key: null, suiteDialog: null }))

const visited = new Map<string, WindowPlace>()
let saving: Promise<unknown> = Promise.resolve()

const entry = (): Entry | null => history.state

function here(): WindowPlace {
  return visited.get(useNavigation.getState().key ?? '') ?? HOME
}

function save(key: string): void {
  const place = visited.get(key)
  // A place that can't be written is still there until the window closes.
  saving = saving
    .then(() => visited.get(key) === place && place && call('places.keep', { key, place }))
    .catch(() => {})
  finishBeforeLock(saving)
}

function show(key: string, place: WindowPlace): void {
  visited.set(key, place)
  useNavigation.setState({ ...place, key })
  save(key)
}

function push(change: Partial<WindowPlace>): void {
  const [before, left] = [here(), useNavigation.getState().key]
  const place = { ...before, scroll: 0, ...change }
  if (JSON.stringify({ ...place, scroll: 0 }) === JSON.stringify({ ...before, scroll: 0 })) return
  if (left && before.scroll > 0) save(left)
  const key = crypto.randomUUID()
  history.pushState({ key, from: before.screen.name } satisfies Entry, '')
  show(key, place)
}

/** Changes this place, without a step for Back to undo. */
export function stay(change: Partial<WindowPlace>): void {
  const { key } = useNavigation.getState()
  if (key) show(key, { ...here(), scroll: 0, ...change })
}

/** Goes to the place of this history entry, or after a restart to wherever the vault was last. */
export async function resume(): Promise<void> {
  if (!entry()) history.replaceState({ key: crypto.randomUUID() } satisfies Entry, '')
  const { key } = entry() as Entry
  const place = visited.get(key) ?? (await call('places.get', { key }).catch(() => null)) ?? HOME
  if (entry()?.key === key) show(key, place)
}

export function forgetPlaces(): void {
  visited.clear()
  useNavigation.setState(useNavigation.getInitialState())
}

addEventListener('popstate', () => useNavigation.getState().key && void resume())
// Electron leaves the mouse's side buttons to the page.
addEventListener('mouseup', (event) => {
  if (event.button !== 3 && event.button !== 4) return
  event.preventDefault()
  if (event.button === 3) goBack()
  else history.forward()
})

/** Never out of the app. */
export function goBack(): void {
  if (entry()?.from) history.back()
}

/** To the list that led here, as it was, or else to `otherwise`. */
export function backTo(otherwise: Screen, ...lists: Screen['name'][]): void {
  if (lists.some((name) => name === entry()?.from)) history.back()
  else go(otherwise)
}

export function go(screen: Screen, change: Partial<WindowPlace> = {}): void {
  push({ ...change, screen })
}

export function openSuite(suite: string, screen: Screen = { name: 'suite' }): void {
  // A search that nobody asked of this suite could show, and so expose, its holdouts.
  push({ suite, screen, filter: {}, search: NO_SEARCH })
}

export function showTraces(filter: TraceFilter): void {
  if (here().screen.name === 'traces') stay({ filter })
  else go({ name: 'traces' }, { filter })
}

export function openSuiteDialog(suiteDialog: Navigation['suiteDialog']): void {
  useNavigation.setState({ suiteDialog })
}

/** Puts a screen's list back where it was, once it has its rows, and follows it from then on. */
export function useKeptScroll(list: RefObject<HTMLElement | null>, isReady: boolean): void {
  const key = useNavigation((navigation) => navigation.key)
  useLayoutEffect(() => {
    const element = list.current
    if (!isReady || !element || !key) return undefined
    element.scrollTop = here().scroll
    const follow = (): void => {
      const place = visited.get(key)
      if (place) place.scroll = element.scrollTop
    }
    element.addEventListener('scroll', follow)
    return () => element.removeEventListener('scroll', follow)
  }, [list, isReady, key])
}
