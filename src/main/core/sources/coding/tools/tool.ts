import { z } from 'zod'
import type { Json } from '#shared/model/json.ts'
import type { ToolDefinition } from '../../providers/wire/call.ts'

export interface ToolResult {
  text?: string
  /** Why the call counts as failed. The model is told it, after the text. */
  failure?: string
  /** What it took of the attempt's time. */
  seconds?: number
}

export interface Tool extends ToolDefinition {
  use(input: Json): Promise<ToolResult> | ToolResult
}

interface Definition<Schema extends z.ZodObject> {
  name: string
  description: string
  input: Schema
  use(input: z.output<Schema>): Promise<ToolResult> | ToolResult
}

/** Arguments that don't fit are a failed call, which the model can mend. */
export function defineTool<Schema extends z.ZodObject>({
  name,
  description,
  input,
  use,
}: Definition<Schema>): Tool {
  const { $schema: _, ...parameters } = z.toJSONSchema(input, { io: 'input' })
  return {
    name,
    description,
    parameters,
    use(given) {
      // Many models send null for what they mean to leave out.
      const stated = JSON.parse(JSON.stringify(given ?? {}), (_key, value) => value ?? undefined)
      const parsed = input.safeParse(stated)
      if (parsed.success) return use(parsed.data)
      const causes = parsed.error.issues
        .slice(0, 5)
        .map(({ path, message }) => `${path.join('.') || 'arguments'}: ${message}`)
      return { failure: `The arguments are not valid. ${causes.join('; ')}` }
    },
  }
}
