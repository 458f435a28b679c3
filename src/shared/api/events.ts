export interface Progress {
  label: string
  done: number
  total: number
}

/** What the core tells its hosts. No event carries the content of a task or a trace. */
export type CoreEvent =
  | { type: 'vault.locked'; reason: 'user' | 'idle' }
  /** Something was committed, by this process or by another. */
  | { type: 'vault.changed' }
  | ({ type: 'job.progress'; job: string } & Progress)
  /** An import needs a range of a file that only the page can read. */
  | { type: 'upload.wanted'; job: string; request: string; file: number; offset: number; length: number }

export type MenuCommand =
  'import' | 'lock' | 'settings' | 'suite' | 'tasks' | 'runs' | 'traces' | 'queues' | 'search' | 'brief'

export type HostEvent =
  | CoreEvent
  | { type: 'menu'; command: MenuCommand }
  | { type: 'packs.opened' }
  /** A second launch named a vault. */
  | { type: 'vault.requested'; vault: string }

export interface Reporter {
  /** Cheap enough for a tight loop. Throws `cancelled` once the user has asked to stop. */
  progress(progress: Progress): void
}
