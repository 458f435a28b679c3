/** A chat log in which an agent runs some commands, each with the same result. */
export function agentLog(task, model, commands, { passed = true, said = 'Submitting.' } = {}) {
  const turns = commands.flatMap((command, index) => [
    {
      role: 'assistant',
      content: '',
      tool_calls: [
        {
          id: `c${index}`,
          type: 'function',
          function: { name: 'bash', arguments: JSON.stringify({ command }) },
        },
      ],
    },
    { role: 'tool', tool_call_id: `c${index}`, content: 'conftest.py' },
  ])
  const messages = [
    { role: 'user', content: `Mend the part that is called ${task}.` },
    ...turns,
    { role: 'assistant', content: said },
  ]
  return JSON.stringify({ task_id: task, model, reward: Number(passed), messages })
}
