import { mkdirSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { resolvePath } from '#core/lib/files/paths.ts'
import { writeFileAtomically } from '#core/lib/files/write-file.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import { verifyBriefJob, verifyFile } from './verify-file.ts'

export const verifyFeature = {
  methods: {
    'briefs.verify': verifyFile,

    'briefs.saveVerifier'({ ports }, { out }) {
      const file = join(resolvePath(out), basename(ports.verifier))
      mkdirSync(dirname(file), { recursive: true })
      writeFileAtomically(file, readFileSync(ports.verifier))
      return { file }
    },
  },
  jobs: { verifyBriefJob },
} satisfies Feature
