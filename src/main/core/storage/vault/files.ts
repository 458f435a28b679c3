export const DATABASE_FILE = 'vault.db'
export const KEY_FILE = 'keys.json'

// A backup's database has another name, so that it can't be unlocked, and so changed, by mistake.
export const BACKUP_DATABASE = 'backup.db'
export const BACKUP_MANIFEST = 'backup.json'
