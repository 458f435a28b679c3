import { existsSync, readdirSync } from 'node:fs'
import { FILE_MANAGER_LITTER } from './litter.ts'

/** What a person would say is in a folder: nothing that a file manager left, and nothing if it doesn't exist. */
export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).filter((name) => !FILE_MANAGER_LITTER.test(name)) : []
}
