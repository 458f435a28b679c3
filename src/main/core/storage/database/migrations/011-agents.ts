export const agents = `
  CREATE TABLE agent_versions (
    ref INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    definition TEXT, -- null once the agent is removed
    created_at TEXT NOT NULL
  ) STRICT;
`
