const ring = (x: number, y: number, r: number): string =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** Outline icons, as stroked paths on a 24 × 24 grid. */
export const ICONS = new Map<string, string>(
  Object.entries({
    add: 'M12 5v14M5 12h14',
    apps: 'M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z',
    back: 'M20 12H5M11 5l-7 7 7 7',
    backspace: 'M8 5h13v14H8l-6-7zM11.5 9l6 6M17.5 9l-6 6',
    bag: 'M5 8h14l1 13H4zM8.5 11V6.5a3.5 3.5 0 0 1 7 0V11',
    battery: 'M7 5h10v16H7zM10 3h4M10 13h4M10 17h4',
    bell: 'M4 18h16M6.5 18v-7a5.5 5.5 0 0 1 11 0v7M11 21h2M12 3v2',
    bluetooth: 'M6 7.5l11 9L12 21V3l5 4.5-11 9',
    board: 'M10 2h4v5h2a2 2 0 0 1 2 2v11a2 2 0 0 1-2 2H8a2 2 0 0 1-2-2V9a2 2 0 0 1 2-2h2zM10 12v6M14 12v3',
    bottle: 'M10 2h4v5l3 4v9a2 2 0 0 1-2 2H9a2 2 0 0 1-2-2v-9l3-4zM7 14h10',
    bowl: 'M3 11h18a9 8 0 0 1-5 7v2H8v-2a9 8 0 0 1-5-7zM9 4v3M15 4v3',
    cart: `M2 3h3l3 12h10.5l2.5-8H6${ring(9, 19.5, 1)}${ring(17.5, 19.5, 1)}`,
    check: 'M5 12.5l4.5 4.5L19 7.5',
    circle: ring(12, 12, 7),
    close: 'M6 6l12 12M18 6L6 18',
    delete: 'M4 6h16M9 6V3.5h6V6M6 6l1 15h10l1-15M10 10v7M14 10v7',
    display: `${ring(12, 12, 4)}M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.5 1.5M17.5 17.5L19 19M5 19l1.5-1.5M17.5 6.5L19 5`,
    enter: 'M20 6v7H5M9 8.5L4.5 13 9 17.5',
    glass: 'M7 3h10v6a5 5 0 0 1-10 0zM12 14v7M8 21h8',
    info: `${ring(12, 12, 9)}M12 11v6M12 7.5v.1`,
    kettle:
      'M3 7h12.5L17 19H5.5l1-8zM4.5 21.5H18M8.5 7a2.5 2.5 0 0 1 5 0M16 9h2.5a2.5 2.5 0 0 1 2.5 2.5v1a4 4 0 0 1-4.3 4M11.5 11v5',
    lamp: 'M8 3h8l3 9H5zM12 12v9M8 21h8',
    location: `M12 22s-7-7-7-12.5a7 7 0 0 1 14 0C19 15 12 22 12 22z${ring(12, 9.5, 2.3)}`,
    lock: 'M5 10h14v11H5zM8 10V7a4 4 0 0 1 8 0v3M12 14.5v2',
    menu: 'M4 6h16M4 12h16M4 18h16',
    more: `${ring(12, 5, 0.7)}${ring(12, 12, 0.7)}${ring(12, 19, 0.7)}`,
    mug: 'M4 8h12v9a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3zM16 10h2a3 3 0 0 1 0 6h-2M8 3v2M12 3v2',
    person: `${ring(12, 8, 4)}M4 21v-1c0-3 4-4.5 8-4.5s8 1.5 8 4.5v1z`,
    pot: 'M5 10h14v8a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2zM2 12h3M19 12h3M5 10c1-4 13-4 14 0M12 4v3',
    remove: 'M5 12h14',
    search: `${ring(10, 10, 6)}M14.5 14.5L20.5 20.5`,
    settings: `M3 7h9M18 7h3M3 17h3M12 17h9${ring(15, 7, 2.7)}${ring(9, 17, 2.7)}`,
    shift: 'M12 4l8 9h-4.5v6h-7v-6H4z',
    sound: 'M3 9h4l5-4.5v15L7 15H3zM15.5 9a4 4 0 0 1 0 6M18 5.5a9 9 0 0 1 0 13',
    square: 'M6 6h12v12H6z',
    storage: 'M3 5h18v5H3zM3 14h18v5H3zM6.5 7.5h.1M6.5 16.5h.1',
    triangle: 'M17 5v14L5.5 12z',
    wifi: 'M2.5 9a14 14 0 0 1 19 0M6 13a9 9 0 0 1 12 0M9.5 16.5a4 4 0 0 1 5 0M12 20v.1',
  }),
);

export const ICON_NAMES = [...ICONS.keys()];
