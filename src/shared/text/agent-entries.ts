import type { Agent } from '../api/agents.ts'

// An entry is what a leaderboard ranks: AGENT@VERSION+PROVIDER/MODEL. No provider's name can hold a plus.

export function agentLabel({ name, version, edition }: Pick<Agent, 'name' | 'version' | 'edition'>): string {
  return `${name}@${version}${edition > 1 ? `#${edition}` : ''}`
}

export function entryOf(agent: Agent, model: string): string {
  return `${agentLabel(agent)}+${model}`
}

export function entriesOf(agent: Agent): string[] {
  return agent.models.map((model) => entryOf(agent, model))
}

/** `null` for a plain model. The version may be left out. */
export function parseEntry(entry: string): { agent: string; model: string } | null {
  const [, agent, model] = /^([^/@+]+)(?:@[^/+]*)?\+(.+)$/.exec(entry) ?? []
  return agent && model ? { agent, model } : null
}
