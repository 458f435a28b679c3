export const AGENT_TEMPLATE_NAMES = ['claude-code', 'codex', 'mini-swe-agent'] as const
export type AgentTemplateName = (typeof AGENT_TEMPLATE_NAMES)[number]

export interface AgentTemplate {
  title: string
  command: string
  versionCommand: string
  /** What it speaks, and whether the template has been run. */
  note: string
}

// Each turns off its own prompts for permission, since the sandbox is the boundary, and its provider's web tools.
// The gateway hands a reply over whole, after any retries, so each is also told to wait for it.
export const AGENT_TEMPLATES: Record<AgentTemplateName, AgentTemplate> = {
  'claude-code': {
    title: 'Claude Code',
    command: [
      'export ANTHROPIC_BASE_URL="$HOLDFAST_GATEWAY" ANTHROPIC_AUTH_TOKEN="$HOLDFAST_TOKEN"',
      'export ANTHROPIC_DEFAULT_HAIKU_MODEL="$HOLDFAST_MODEL" ANTHROPIC_DEFAULT_SONNET_MODEL="$HOLDFAST_MODEL"',
      'export ANTHROPIC_DEFAULT_OPUS_MODEL="$HOLDFAST_MODEL" CLAUDE_CODE_SUBAGENT_MODEL="$HOLDFAST_MODEL"',
      'export CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 API_TIMEOUT_MS=86400000 IS_SANDBOX=1',
      'claude --print --model "$HOLDFAST_MODEL" --dangerously-skip-permissions --disallowedTools WebSearch WebFetch',
    ].join('\n'),
    versionCommand: 'claude --version',
    note: "Needs Anthropic's Messages API. Version 2.1.358 was run against a stand-in provider.",
  },
  codex: {
    title: 'Codex CLI',
    command: [
      // It makes its patching tool only where its home is outside the temporary folder.
      'export TMPDIR="$HOME/tmp"; mkdir "$TMPDIR"',
      'codex exec --model "$HOLDFAST_MODEL" --skip-git-repo-check --dangerously-bypass-approvals-and-sandbox \\',
      '  -c web_search=disabled -c model_provider=holdfast -c model_providers.holdfast.name=Holdfast \\',
      '  -c model_providers.holdfast.base_url="$HOLDFAST_GATEWAY/v1" \\',
      '  -c model_providers.holdfast.env_key=HOLDFAST_TOKEN -c model_providers.holdfast.wire_api=responses \\',
      '  -c model_providers.holdfast.stream_idle_timeout_ms=86400000 -',
    ].join('\n'),
    versionCommand: 'codex --version',
    note: "Needs OpenAI's Responses API. Version 0.177.4 was run against a stand-in provider.",
  },
  'mini-swe-agent': {
    title: 'mini-swe-agent',
    command: [
      'export OPENAI_API_BASE="$HOLDFAST_GATEWAY/v1" OPENAI_API_KEY="$HOLDFAST_TOKEN"',
      'export MSWEA_CONFIGURED=true MSWEA_COST_TRACKING=ignore_errors LITELLM_LOCAL_MODEL_COST_MAP=True',
      'mini --model "openai/$HOLDFAST_MODEL" --yolo --exit-immediately --cost-limit 0 \\',
      '  --task="$(cat "$HOLDFAST_PROMPT_FILE")" </dev/null',
    ].join('\n'),
    versionCommand: "mini --help | grep -i 'mini-swe-agent version'",
    note: "Needs OpenAI's chat API. Version 2.4.6 was run against a stand-in provider.",
  },
}
