import { z } from 'zod'
import { DEFAULT_MODEL_SETTINGS, EFFORTS, type ModelSettings } from '../model/model-settings.ts'
import type { ProviderKind } from '../model/provider-kind.ts'
import { job, label, path, suiteId, takes } from './method.ts'

const address = z
  .url({ protocol: /^https?$/, error: 'must be an http or https URL' })
  .max(2000)
  .refine((url) => !/^[^/]*\/\/[^/]*@|[?&][^=]*(key|token)=/i.test(url), 'must not hold a password or key')

const price = z.number().nonnegative().nullable().default(null)

const modelSettings = z.strictObject({
  id: label.nullable().default(null),
  class: label.nullable().default(null),
  effort: z.enum(EFFORTS).nullable().default(null),
  maxOutput: z.int().positive().nullable().default(null),
  params: z.record(label, z.json()).default({}),

  inputPrice: price,
  cachedPrice: price,
  cacheWritePrice: price,
  outputPrice: price,
  timeoutSeconds: z.number().positive().max(86_400).default(DEFAULT_MODEL_SETTINGS.timeoutSeconds),
  concurrency: z.int().min(1).max(256).nullable().default(null),
  stream: z.boolean().default(false),
})

const connection = {
  name: suiteId,
  kind: label,
  baseUrl: address.optional(),
  /** The default is the first that its kind lists. */
  api: z.enum(['chat', 'responses']).optional(),
  proxy: address.nullable().default(null),
  keyEnv: z
    .string()
    .regex(/^[A-Za-z_]\w{0,99}$/, 'must be the name of an environment variable, not the key')
    .nullable()
    .default(null),
  allowHoldout: z.boolean().default(false),
}

/** A provider as anyone may see it: its key is never part of this. */
export interface Provider extends Required<z.output<z.ZodObject<typeof connection>>> {
  hasStoredKey: boolean
  /** Their values are kept as a key is. */
  headerNames: string[]
  /** Where the certificates that it trusts besides the system's were read from. The vault has a copy. */
  caFile: string | null
  models: Record<string, ModelSettings>
}

export const providerMethods = {
  /** Needs no vault. */
  'providers.kinds': takes({}).returns<ProviderKind[]>(),
  'providers.list': takes({}).returns<{ providers: Provider[]; offline: boolean }>(),
  /** Without `key` or `headers`, the stored ones are kept for as long as the base URL stays the same. */
  'providers.save': takes({
    ...connection,
    key: z.string().trim().min(1).max(8192).optional(),
    headers: z
      .record(
        z.string().regex(/^[\w-]{1,100}$/, "must be a header's name"),
        z
          .string()
          .trim()
          .max(8192)
          .regex(/^[ -~]+$/, 'must be one line of ASCII text'),
      )
      .optional(),
    /** Left out, the stored certificates are kept. */
    caFile: path.nullable().optional(),
  }).returns<Provider>(),
  'providers.remove': takes({ name: suiteId }).returns<null>(),
  /** `null` forgets the model. */
  'providers.setModel': takes({
    name: suiteId,
    model: label,
    settings: modelSettings.nullable(),
  }).returns<null>(),
  'providers.test': takes({ name: suiteId, job }).returns<{ models: string[] }>(),
  'providers.setOffline': takes({ offline: z.boolean() }).returns<null>(),
}
