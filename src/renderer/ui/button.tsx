import type { LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'

interface Props extends ComponentProps<'button'> {
  kind?: 'plain' | 'primary' | 'quiet'
  icon?: LucideIcon
}

export function Button({ kind = 'plain', icon: Icon, children, ...rest }: Props): ReactNode {
  return (
    <button type="button" className={`button ${kind}`} title={rest['aria-label']} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  )
}
