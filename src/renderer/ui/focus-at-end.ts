/** A browser puts the caret at the start of text that the page filled in, where typing would garble a resumed draft. */
export function focusAtEnd(box: HTMLTextAreaElement | null): void {
  box?.focus()
  box?.setSelectionRange(box.value.length, box.value.length)
}
