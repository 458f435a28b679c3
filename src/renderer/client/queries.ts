import {
  QueryClient,
  type UseMutationResult,
  type UseQueryResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from '@tanstack/react-query'
import { useMemo } from 'react'
import type { Input, MethodName, Output } from '#shared/api/index.ts'
import type { Page } from '#shared/api/method.ts'
import { call } from './core.ts'

// The core is on this machine, so being offline must not pause a call, and a failure is not worth retrying.
export const queries = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: 'always',
      retry: false,
      refetchOnWindowFocus: false,
      staleTime: Number.POSITIVE_INFINITY,
    },
    // A finished action may hold a passphrase.
    mutations: { networkMode: 'always', gcTime: 0 },
  },
})

interface ReadOptions {
  enabled?: boolean
  /** Forget the answer as soon as nothing shows it. */
  fresh?: boolean
}

export function useCall<M extends MethodName>(
  method: M,
  input: Input<M>,
  { enabled = true, fresh }: ReadOptions = {},
): UseQueryResult<Output<M>> {
  return useQuery({
    queryKey: [method, input],
    queryFn: () => call(method, input),
    enabled,
    ...(fresh && { gcTime: 0 }),
  })
}

export function useAction<M extends MethodName>(method: M): UseMutationResult<Output<M>, Error, Input<M>> {
  return useMutation({
    mutationFn: (input: Input<M>) => call(method, input),
    onSuccess: () => queries.invalidateQueries(),
  })
}

type PagedMethod = { [M in MethodName]: Output<M> extends Page<unknown> ? M : never }[MethodName]

type ItemOf<M extends PagedMethod> = Output<M> extends Page<infer Item> ? Item : never

export interface Paged<Item> {
  items: Item[]
  error: Error | null
  loading: boolean
  loadMore(): void
  refetch(): unknown
}

export function usePages<M extends PagedMethod>(method: M, input: Input<M>): Paged<ItemOf<M>> {
  const query = useInfiniteQuery({
    // `useCall` may hold the same method's first page, in another shape.
    queryKey: [method, input, 'pages'],
    queryFn: ({ pageParam }) => call(method, { ...input, after: pageParam }) as Promise<Page<ItemOf<M>>>,
    initialPageParam: 0,
    getNextPageParam: (page) => page.next,
  })
  const pages = query.data?.pages
  return {
    items: useMemo(() => pages?.flatMap((page) => page.items) ?? [], [pages]),
    error: query.error,
    loading: query.isPending,
    refetch: query.refetch,
    loadMore() {
      if (query.hasNextPage && !query.isFetching && !query.error) void query.fetchNextPage()
    },
  }
}
