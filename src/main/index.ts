import { bundleAround } from './bundle.ts'
import { startDesktop } from './desktop/app.ts'

// Not awaited: an ES module entry that waits for Electron to be ready never gets there.
startDesktop(bundleAround(import.meta.url))
