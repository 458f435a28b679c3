export const STYLE = `
.brief { --ink: light-dark(#1b1f27, #e6e8ec); --faint: light-dark(#5a6272, #a0a7b4); --line: light-dark(#d9dde4, #333945); --paper: light-dark(#fff, #15171c); --tint: light-dark(#f5f6f9, #1d2027); --mark: light-dark(#2f5bd8, #8ba9ff);
  box-sizing: border-box; max-width: 860px; margin: 0 auto; padding: 32px 28px; color: var(--ink); font: 14px/1.5 "Inter Variable", Inter, system-ui, sans-serif; overflow-wrap: break-word; print-color-adjust: exact }
.brief h1 { margin: 0; font-size: 1.7em; line-height: 1.2 }
.brief h2 { margin: 1.5em 0 .5em; padding-bottom: .2em; border-bottom: 1px solid var(--line); font-size: 1.22em }
.brief h3 { margin: 1.3em 0 .4em; font-size: 1.04em }
.brief h2, .brief h3, .brief h2 + p:has(+ table), .brief figcaption { break-after: avoid }
.brief p, .brief ul { margin: .55em 0 } .brief ul { padding-left: 1.3em } .brief li { margin: .15em 0 }
.brief .aside, .brief figcaption, .brief .prose span { color: var(--faint); font-size: .88em }
.brief .status, .brief .verdict { padding: .6em .9em; border-radius: 6px; background: var(--tint) }
.brief .status { border: 1px solid var(--line) }
.brief .verdict { background: light-dark(#ebf0fd, #202a47); font-size: 1.08em }
.brief table { width: 100%; margin: .7em 0 1.3em; border-collapse: collapse; font-size: .88em; break-inside: avoid }
.brief table:not(:has(th:nth-child(3))) { max-width: 28em } .brief .figure + :not(.figure) { padding-left: .8em }
.brief th, .brief td { padding: .35em .9em .35em 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top }
.brief th { color: var(--faint); font-weight: 500; vertical-align: bottom } .brief tr > :last-child { padding-right: 0 }
.brief .long { min-width: 9em; overflow-wrap: anywhere } .brief td strong { white-space: nowrap }
.brief .figure { text-align: right; font-variant-numeric: tabular-nums } .brief td.figure { white-space: nowrap }
.brief tr, .brief figure, .brief pre { break-inside: avoid }
.brief figure { margin: .8em 0 } .brief figcaption { margin-bottom: .4em } .brief svg { display: block; width: 100%; height: auto; color: var(--ink) }
.brief blockquote, .brief .prose { margin: .7em 0; padding-left: .9em; border-left: 3px solid var(--line) }
.brief blockquote, .brief .prose p, .brief pre { white-space: pre-wrap; overflow-wrap: anywhere }
.brief .prose p { margin: 0 } .brief .prose span { font-style: italic } .brief .prose:has(p:empty) { display: none }
.brief pre { padding: .6em .9em; border-radius: 6px; background: var(--tint) }
.brief pre, .brief code { font: .88em/1.5 ui-monospace, monospace; overflow-wrap: anywhere }
@media print { .brief { max-width: none; padding: 0; font-size: 9.5pt; line-height: 1.42 } .brief .new-page { margin-top: 0; break-before: page } }
`
