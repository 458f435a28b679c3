import type { providerMethods } from '#shared/api/providers.ts'
import { recordEvent } from '../chain/events.ts'
import type { Handlers } from '../context.ts'
import { isOffline, listProviders, removeProvider, saveProvider, setModel } from './store.ts'

export const providerHandlers: Handlers<typeof providerMethods> = {
  'providers.list': ({ db }) => ({ providers: listProviders(db()), offline: isOffline(db()) }),

  'providers.save': ({ write }, params) => write((tx) => saveProvider(tx, params)),

  'providers.remove'({ write }, { name }) {
    write((tx) => removeProvider(tx, name))
    return null
  },

  'providers.setModel'({ write }, params) {
    write((tx) => setModel(tx, params))
    return null
  },

  'providers.test': ({ runJob }, params) => runJob('testConnection', params),

  'providers.setOffline'({ write }, setting) {
    write((tx) => recordEvent(tx, 'offline', setting))
    return null
  },
}
