import { Check, Copy } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button } from './button.tsx'

export function CopyButton({ text, what }: { text: string; what: string }): ReactNode {
  const [copied, setCopied] = useState(false)
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text)
    setCopied(true)
  }
  return (
    <Button
      kind="quiet"
      icon={copied ? Check : Copy}
      aria-label={copied ? 'Copied' : `Copy ${what}`}
      onClick={copy}
      onBlur={() => setCopied(false)}
    />
  )
}
