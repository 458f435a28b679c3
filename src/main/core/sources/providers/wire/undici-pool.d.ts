// undici types only its index, which takes over twice as long to load as the pool alone.
declare module 'undici/lib/dispatcher/pool.js' {
  export { Pool as default } from 'undici'
}
