export const pages = [
  { slug: 'quick-start', title: 'Quick start', summary: 'Send a first message in five minutes.' },
  { slug: 'api-keys', title: 'API keys', summary: 'Create, scope and rotate keys.' },
  { slug: 'templates', title: 'Templates', summary: 'Variables, layouts and translations.' },
  { slug: 'retries', title: 'Retries', summary: 'When a failed message or webhook is sent again.' },
  { slug: 'webhook-events', title: 'Webhook events', summary: 'Every event and its payload.' },
  { slug: 'webhook-signing', title: 'Webhook signing', summary: 'Check that a request came from Lantern.' },
  { slug: 'rate-limits', title: 'Rate limits', summary: 'Quotas for each API key.' },
]
