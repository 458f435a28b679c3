import { homedir } from 'node:os'
import { join } from 'node:path'
import { resolvePath } from '#core/lib/files/paths.ts'
import { VERSION } from '#core/lib/version.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { recentVaults } from '../unlocking/recent.ts'
import { diagnose } from './doctor.ts'

export const machineFeature = {
  methods: {
    'app.info': ({ ports: { window } }) => ({
      version: VERSION,
      dialogs: window?.choosePaths !== undefined,
      documentsFolder: join(homedir(), 'Holdfast'),
      recentVaults: window ? recentVaults(window.settingsFolder) : [],
      requestedVault: window?.requestedVault ?? null,
    }),

    'app.choosePaths'({ ports: { window } }, { kind, title, suggested }) {
      if (!window?.choosePaths) throw new HoldfastError('bad-input', 'Only the desktop app has file dialogs.')
      return window.choosePaths(kind, title, suggested && resolvePath(suggested))
    },

    'app.takeOpenedPacks': ({ ports }) => ports.window?.takeOpenedPacks?.() ?? [],

    'app.doctor': ({ ports }) => diagnose(ports),

    'jobs.cancel'({ jobs }, { job }) {
      jobs.cancel(job)
      return null
    },
  },
} satisfies Feature
