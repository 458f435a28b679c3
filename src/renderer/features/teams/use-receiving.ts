import { useEffect, useRef, useState } from 'react'
import { HoldfastError, messageOf } from '#shared/api/result.ts'
import type { PackRefusal, ReceivedPack } from '#shared/api/teams.ts'
import { subscribe } from '../../client/core.ts'
import { answerUpload } from '../../client/http.ts'
import { type Tracked, useJob } from '../../client/jobs.ts'
import type { Selection } from '../import/import-store.ts'
import { usePacks } from './pack-store.ts'

export type Receipt = { name: string } & ({ pack: ReceivedPack } | { refusal: string; isStranger: boolean })

interface Receiving {
  receipts: Receipt[]
  tracked: Tracked
  start(signer: string | undefined): Promise<void>
}

/** Takes the packs in turn. One that is refused doesn't stop the others. */
export function useReceiving(selection: Selection): Receiving {
  const { mutateAsync, tracked } = useJob('packs.receive')
  const [done, setDone] = useState({ selection, receipts: [] as Receipt[] })
  const reading = useRef<File | undefined>(undefined)
  useEffect(
    () =>
      subscribe((event) => {
        if (event.type === 'upload.wanted' && tracked.owns(event.job) && reading.current)
          void answerUpload(event, reading.current)
      }),
    [tracked.owns],
  )

  async function start(signer: string | undefined): Promise<void> {
    const receipts: Receipt[] = []
    usePacks.setState({ running: true })
    for (const { path: name, file } of [
      ...selection.paths.map((path) => ({ path, file: undefined })),
      ...selection.uploads,
    ]) {
      reading.current = file
      try {
        receipts.push({ name, pack: await mutateAsync({ file: name, uploadBytes: file?.size, signer }) })
      } catch (error) {
        const { code, details } = error instanceof HoldfastError ? error : { code: 'bug', details: undefined }
        const isStranger = (details as PackRefusal | undefined)?.reason === 'unknown-signer'
        receipts.push({ name, refusal: messageOf(error), isStranger })
        if (code === 'cancelled') break
      }
    }
    setDone({ selection, receipts })
    usePacks.setState({ running: false })
  }
  return { receipts: done.selection === selection ? done.receipts : [], tracked, start }
}
