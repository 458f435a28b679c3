// Exported from the till, format 2.
export const menu = [
  { id: 'espresso', name: 'Espresso', note: 'A double shot of the house blend', priceCents: 300 },
  { id: 'flat-white', name: 'Flat white', note: 'With whole milk or oat milk', priceCents: 450 },
  { id: 'cold-brew', name: 'Cold brew', note: 'Steeped overnight, served on ice', priceCents: 475 },
  { id: 'chai', name: 'Masala chai', note: 'Brewed with ginger and cardamom', priceCents: 425 },
  { id: 'croissant', name: 'Almond croissant', note: 'Baked here every morning', priceCents: 395 },
  { id: 'banana-bread', name: 'Banana bread', note: 'Toasted, with salted butter', priceCents: 350 },
]
