type Row = [name: string, detail: string, price: number, icon: string, color: string];

const ROWS: Row[] = [
  ['Stoneware mug', 'Speckled glaze, 350 ml', 12, 'mug', '#a2643c'],
  ['Oak chopping board', 'Oiled, 40 × 25 cm', 28, 'board', '#9a7226'],
  ['Cast iron casserole', 'Enamelled, 4.2 litres', 79, 'pot', '#c2492d'],
  ['Wine glasses', 'Set of four', 32, 'glass', '#8c3a63'],
  ['Ramen bowl', 'Porcelain, 20 cm', 16, 'bowl', '#2d6f7a'],
  ['Water bottle', 'Insulated steel, 750 ml', 24, 'bottle', '#3d7d4a'],
  ['Table lamp', 'Linen shade, dimmable', 54, 'lamp', '#b07d12'],
  ['Canvas tote', 'Heavy cotton, 18 litres', 18, 'bag', '#5c6470'],
  ['Espresso cups', 'Set of two, 90 ml', 15, 'mug', '#5d4037'],
  ['Salad bowl', 'Acacia, 28 cm', 34, 'bowl', '#6b7f2a'],
  ['Stock pot', 'Stainless steel, 8 litres', 46, 'pot', '#546e7a'],
  ['Olive oil pourer', 'Green glass, 500 ml', 14, 'bottle', '#7a8420'],
  ['Red kettle', 'Stovetop, 2 litres', 35, 'kettle', '#c62f3a'],
  ['Blue kettle', 'Electric, 1.7 litres', 39, 'kettle', '#1f63c6'],
  ['Cheese board', 'Slate, 30 × 20 cm', 22, 'board', '#455a64'],
  ['Champagne flutes', 'Set of two', 26, 'glass', '#a88418'],
  ['Reading lamp', 'Brass, with a long arm', 68, 'lamp', '#8d6e2f'],
  ['Milk pan', 'Copper, 1 litre', 42, 'pot', '#b5622b'],
  ['Travel mug', 'Leakproof, 400 ml', 19, 'mug', '#00796b'],
  ['Cereal bowls', 'Set of four', 29, 'bowl', '#6a52a8'],
  ['Carafe', 'Blown glass, 1 litre', 27, 'bottle', '#2b7fa3'],
  ['Picnic bag', 'Insulated, 24 litres', 44, 'bag', '#b8475e'],
  ['Bread board', 'Beech, 45 × 18 cm', 21, 'board', '#a07840'],
  ['Night light', 'Warm white, rechargeable', 17, 'lamp', '#5560b5'],
];

export const products = ROWS.map(([name, detail, price, icon, color]) => ({
  id: name.toLowerCase().replaceAll(' ', '_'),
  name,
  detail,
  price,
  icon,
  color,
}));
