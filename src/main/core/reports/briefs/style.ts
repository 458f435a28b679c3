export const STYLE = `
.brief { --ink: light-dark(#1b1f27, #e6e8ec); --faint: light-dark(#5a6272, #a0a7b4); --line: light-dark(#d9dde4, #333945); --paper: light-dark(#fff, #15171c); --tint: light-dark(#f5f6f9, #1d2027); --mark: light-dark(#2f5bd8, #8ba9ff);
  box-sizing: border-box; max-width: 860px; margin: 0 auto; padding: 32px 28px; color: var(--ink); font: 14px/1.5 "Inter Variable", Inter, system-ui, sans-serif; overflow-wrap: break-word; print-color-adjust: exact }
.brief h1 { margin: 0; font-size: 1.7em; line-height: 1.2 } .brief h1 + .aside { margin: .3em 0 1.2em }
.brief h2 { margin: 1.2em 0 .3em; font-size: 1.12em }
.brief .new-page, .brief .new-page ~ h2 { margin: 1.8em 0 .6em; padding-bottom: .2em; border-bottom: 1px solid var(--line); font-size: 1.3em }
.brief h3 { margin: 1.3em 0 .4em; font-size: 1.04em }
.brief h2, .brief h3, .brief h2 + p:has(+ table), .brief h3 + .aside { break-after: avoid }
.brief p, .brief ul { margin: .45em 0 } .brief ul { padding-left: 1.3em } .brief li { margin: .15em 0 }
.brief .aside, .brief figcaption, .brief footer { color: var(--faint); font-size: .88em }
.brief .notice { padding: .5em .9em; border: 1px solid light-dark(#b3261e, #ff9a91); border-radius: 6px }
.brief .answer { margin: .7em 0 1em; padding: .8em 1.1em; border-left: 4px solid var(--mark); background: light-dark(#ebf0fd, #202a47) }
.brief .answer strong { font-size: 1.3em; line-height: 1.3 } .brief .answer p { margin: .35em 0 0 }
.brief table { width: 100%; margin: .7em 0 1.2em; border-collapse: collapse; font-size: .9em } .brief table:has(+ .aside) { margin-bottom: .4em }
.brief table:not(:has(tr:nth-child(14))) { break-inside: avoid }
.brief table:not(:has(th:nth-child(3))) { max-width: 32em } .brief .figure + :not(.figure) { padding-left: 1.2em }
.brief th, .brief td { padding: .35em .9em .35em 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top }
.brief th { color: var(--faint); font-weight: 500; vertical-align: bottom } .brief tr > :last-child { padding-right: 0 }
.brief .long { min-width: 9em; overflow-wrap: anywhere } .brief td strong { white-space: nowrap }
.brief .figure { text-align: right; font-variant-numeric: tabular-nums } .brief td.figure { white-space: nowrap }
.brief tr, .brief figure, .brief pre, .brief blockquote { break-inside: avoid }
.brief figure { margin: .8em 0 } .brief figcaption { margin-top: .3em } .brief svg { display: block; width: 100%; height: auto; color: var(--ink) }
.brief img { max-width: 100%; max-height: 24em; border: 1px solid var(--line) }
.brief blockquote { margin: .7em 0; padding-left: .9em; border-left: 3px solid var(--line) } .brief blockquote p { margin: 0 }
.brief blockquote p, .brief .prose, .brief pre { white-space: pre-wrap; overflow-wrap: anywhere }
.brief pre { padding: .6em 0; border-radius: 6px; background: var(--tint) } .brief pre span { display: block; padding: 0 .9em }
.brief .added { background: light-dark(#e5f5eb, #172e22) } .brief .removed { background: light-dark(#fdecea, #391e1d) }
.brief pre, .brief code { font: .85em/1.45 ui-monospace, monospace; overflow-wrap: anywhere }
.brief .appendix ~ :is(p, ul) { font-size: .88em } .brief .appendix ~ table { font-size: .82em }
@media print { .brief { max-width: none; padding: 0; font-size: 9.5pt; line-height: 1.42 } .brief .new-page { margin-top: 0; break-before: page } }
`
