import type { Target } from '#contracts';
import { aim, parseScreen, ScreenText } from '#screen';

const NODES_A_ROW = 5;
const NODES_AROUND = 5;
const WIDTH = 1080;
const ROW_HEIGHT = 160;
const TOP = 200;

const TARGETS: Record<string, Target> = {
  'by text': 'Product 30',
  'by relation': { text: 'Add', right_of: 'Product 30' },
  'by index of look-alikes': { text: 'Add', index: 30 },
  'by look-alike anchors': { text: 'Add', right_of: { id: 'title' }, index: 30 },
  "by Maestro's rules": { matches: 'Add', below: { matches: 'Product 3.' }, rules: 'maestro' },
};

interface Node {
  kind: string;
  id: string;
  bounds: number[];
  text?: string;
  clickable?: boolean;
  scrollable?: boolean;
}

/** A node as the on-device server writes it, with all its attributes. */
function write(
  { kind, id, bounds, text = '', clickable = false, scrollable = false }: Node,
  index: number,
  ...children: string[]
): string {
  const tag = kind.includes('.') ? kind : `android.widget.${kind}`;
  const [left, top, right, bottom] = bounds;
  const attributes =
    `index="${index}" package="com.example.shop" class="${tag}" text="${text}" resource-id="com.example.shop:id/${id}" ` +
    `checkable="false" checked="false" clickable="${clickable}" enabled="true" focusable="${clickable}" focused="false" ` +
    `long-clickable="false" password="false" scrollable="${scrollable}" selected="false" ` +
    `bounds="[${left},${top}][${right},${bottom}]" displayed="true" a11y-important="true" screen-reader-focusable="false" ` +
    `drawing-order="${index + 1}" showing-hint="false" text-entry-key="false" dismissable="false" a11y-focused="false" ` +
    `heading="false" live-region="0" context-clickable="false" content-invalid="false" window-id="42"`;
  const inside = children.length === 0 ? ' />' : `>\n${children.join('')}        </${tag}>`;
  return `        <${tag} ${attributes}${inside}\n`;
}

/** A shop's list, on a display tall enough to show every row: nothing is skipped for being out of view. */
function listScreen(nodes: number, firstProduct: number): string {
  const count = (nodes - NODES_AROUND) / NODES_A_ROW;
  const bottom = TOP + count * ROW_HEIGHT;
  const rows = Array.from({ length: count }, (_, at) => {
    const top = TOP + at * ROW_HEIGHT;
    const product = firstProduct + at;
    return write(
      { kind: 'LinearLayout', id: 'row', bounds: [0, top, WIDTH, top + ROW_HEIGHT], clickable: true },
      at,
      write({ kind: 'ImageView', id: 'photo', bounds: [20, top + 20, 140, top + 140] }, 0),
      write(
        { kind: 'TextView', id: 'title', bounds: [160, top + 20, 700, top + 80], text: `Product ${product}` },
        1,
      ),
      write(
        {
          kind: 'TextView',
          id: 'price',
          bounds: [160, top + 90, 700, top + 140],
          text: `Price: €${product}.99`,
        },
        2,
      ),
      write(
        { kind: 'Button', id: 'add', bounds: [820, top + 30, 1040, top + 130], text: 'Add', clickable: true },
        3,
      ),
    );
  });
  const page = write(
    { kind: 'FrameLayout', id: 'page', bounds: [0, 0, WIDTH, bottom] },
    0,
    write(
      { kind: 'LinearLayout', id: 'toolbar', bounds: [0, 0, WIDTH, TOP] },
      0,
      write({ kind: 'ImageButton', id: 'up', bounds: [0, 60, 140, TOP], clickable: true }, 0),
      write({ kind: 'TextView', id: 'heading', bounds: [160, 60, 700, TOP], text: 'Catalogue' }, 1),
    ),
    write(
      {
        kind: 'androidx.recyclerview.widget.RecyclerView',
        id: 'list',
        bounds: [0, TOP, WIDTH, bottom],
        scrollable: true,
      },
      1,
      ...rows,
    ),
  );
  const xml = `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\n<hierarchy index="0" class="hierarchy" rotation="0">\n${page}</hierarchy>`;
  // As from a socket: one flat string, not the pieces that it was joined from.
  return Buffer.from(xml).toString();
}

/** Median milliseconds of each stage and of all four. The list has scrolled by a row at each read. */
function time(nodes: number, target: Target): number[] {
  const reads = [listScreen(nodes, 0), listScreen(nodes, 1)];
  const text = new ScreenText();
  const rounds = Array.from({ length: 180_000 / nodes }, (_, round) => {
    const began = performance.now();
    const screen = parseScreen(reads[round % 2] ?? '');
    const parsed = performance.now();
    const found = aim(screen, target);
    const aimed = performance.now();
    text.see(screen);
    const seen = performance.now();
    text.render(screen);
    const ended = performance.now();
    if ('why' in found) throw new Error(`The benchmark's target was refused: ${found.why()}`);
    return [parsed - began, aimed - parsed, seen - aimed, ended - seen, ended - began];
  });
  const warm = rounds.slice(rounds.length / 3);
  return [0, 1, 2, 3, 4].map(
    (stage) => warm.map((round) => round[stage] ?? NaN).sort((a, b) => a - b)[warm.length >> 1] ?? NaN,
  );
}

export function printSpeed(): void {
  const rows = Object.entries(TARGETS).flatMap(([name, target]) =>
    [300, 3000].map((nodes) => {
      const [parse, query, see, render, together] = time(nodes, target).map((ms) => Number(ms.toFixed(2)));
      return { target: name, nodes, parse, query, see, render, together };
    }),
  );
  console.log('Reading a screen, in median milliseconds:');
  console.table(rows);
}
