import { type Session, session } from 'electron'
import { isAppUrl } from './protocol.ts'

const COPY_TO_CLIPBOARD = 'clipboard-sanitized-write'

/** A session that lives only in memory, asks for nothing, and can reach nothing but the app. */
export function createSealedSession(): Session {
  // A partition without the "persist:" prefix keeps no cache or storage on disk.
  const sealed = session.fromPartition('holdfast', { cache: false })
  // Even when it is off, the spelling checker downloads the dictionaries of its languages.
  sealed.setSpellCheckerLanguages([])
  sealed.setSpellCheckerEnabled(false)
  sealed.setPermissionRequestHandler((_, permission, decide) => decide(permission === COPY_TO_CLIPBOARD))
  sealed.setPermissionCheckHandler((_, permission) => permission === COPY_TO_CLIPBOARD)
  sealed.webRequest.onBeforeRequest(({ url }, decide) =>
    decide({ cancel: !isAppUrl(url) && !/^(data|devtools):/.test(url) }),
  )
  sealed.on('will-download', (event) => event.preventDefault())
  return sealed
}
