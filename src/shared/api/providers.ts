import { z } from 'zod'
import { DEFAULT_MODEL_SETTINGS, type ModelSettings } from '../model/model-settings.ts'
import type { ProviderKind } from '../model/provider-kind.ts'
import { job, label, suiteId, takes } from './method.ts'

const address = z
  .url({ protocol: /^https?$/, error: 'must be an http or https URL' })
  .max(2000)
  .refine((url) => !/^[^/]*\/\/[^/]*@|[?&][^=]*(key|token)=/i.test(url), 'must not hold a password or key')

const price = z.number().nonnegative().nullable().default(null)

const modelSettings = z.strictObject({
  class: label.nullable().default(null),

  inputPrice: price,
  cachedPrice: price,
  outputPrice: price,
  timeoutSeconds: z.number().positive().max(86_400).default(DEFAULT_MODEL_SETTINGS.timeoutSeconds),
  concurrency: z.int().min(1).max(256).nullable().default(null),
  stream: z.boolean().default(false),
})

const connection = {
  name: suiteId,
  kind: label,
  baseUrl: address.optional(),
  api: z.enum(['chat', 'responses']).default('chat'),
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
  models: Record<string, ModelSettings>
}

export const providerMethods = {
  /** Needs no vault. */
  'providers.kinds': takes({}).returns<ProviderKind[]>(),
  'providers.list': takes({}).returns<{ providers: Provider[]; offline: boolean }>(),
  /** Without `key`, a stored key is kept for as long as the base URL stays the same. */
  'providers.save': takes({
    ...connection,
    key: z.string().trim().min(1).max(8192).optional(),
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
