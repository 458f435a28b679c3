import { Component, type ReactNode } from 'react'
import { Failure } from './notice.tsx'

interface Props {
  fallback?: ReactNode
  children: ReactNode
}

/** Keeps a failure to draw one part from blanking the window. */
export class Contained extends Component<Props, { error: Error | null }> {
  override state = { error: null }

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error }
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children
    return (
      this.props.fallback ?? (
        <div className="empty">
          <Failure error={this.state.error} />
        </div>
      )
    )
  }
}
