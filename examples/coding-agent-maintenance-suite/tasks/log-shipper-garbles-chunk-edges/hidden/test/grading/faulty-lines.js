// Behaves as the code did before the fix: each chunk is decoded and split by itself.
export function createLineReader(emit) {
  let open = ''
  function push(bytes) {
    const [first, ...others] = bytes.toString().split(/\r?\n/)
    open += first
    for (const other of others) {
      emit(open)
      open = other
    }
  }
  function end() {
    if (open !== '') emit(open)
    open = ''
  }
  return { push, end }
}
