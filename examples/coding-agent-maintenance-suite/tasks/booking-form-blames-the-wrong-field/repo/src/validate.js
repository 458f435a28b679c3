const rules = [
  { field: 'name', accepts: (value) => value !== '', message: 'Enter a name for the booking.' },
  {
    field: 'email',
    accepts: (value) => /^[^\s@]+@[^\s@]+\.[^\s@]+$/.test(value),
    message: 'Enter an email address, like you@example.com.',
  },
  { field: 'guests', accepts: (value) => /^[1-8]$/.test(value), message: 'We can seat from 1 to 8 guests.' },
]

/** The faults in a booking, in the order of the form's fields. */
export function validate(values) {
  return rules
    .filter(({ field, accepts }) => !accepts((values[field] ?? '').trim()))
    .map(({ field, message }) => ({ field, message }))
}
