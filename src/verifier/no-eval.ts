import { config } from 'zod'

// The page's policy forbids compiling code, which zod tries as soon as a schema is declared.
config({ jitless: true })
