import { recordEvent } from '#core/storage/chain/events.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import { isOffline, listProviders, providerRecord, removeProvider, saveProvider, setModel } from './store.ts'
import { listProviderKinds } from './wire/registry.ts'

export const providerFeature = {
  methods: {
    'providers.kinds': listProviderKinds,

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

    'providers.test': asJob(async () => (await import('./test-connection.ts')).testConnection),

    'providers.setOffline'({ write }, setting) {
      write((tx) => recordEvent(tx, 'offline', setting))
      return null
    },
  },
  records: [providerRecord],
} satisfies Feature
