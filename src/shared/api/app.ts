import { z } from 'zod'
import { takes } from './method.ts'

export interface AppInfo {
  version: string
  /** Whether `app.choosePaths` can open the system's dialogs. */
  dialogs: boolean
  /** Where new vaults and briefs are suggested. */
  documentsFolder: string
  recentVaults: string[]
  /** The vault named when the app was started. */
  requestedVault: string | null
}

export const PATH_KINDS = ['files', 'folder'] as const
export type PathKind = (typeof PATH_KINDS)[number]

export const appMethods = {
  'app.info': takes({}).returns<AppInfo>(),
  'app.choosePaths': takes({ kind: z.enum(PATH_KINDS), title: z.string().max(200) }).returns<string[]>(),
  'jobs.cancel': takes({ job: z.string() }).returns<null>(),
}
