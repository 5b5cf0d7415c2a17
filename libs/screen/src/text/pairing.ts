import type { Bounds, Point } from '#contracts';
import { intersect, sameBounds } from '../geometry.ts';
import type { Element } from '../screen.ts';
import { isProse, type Likeness } from './likeness.ts';

/** One read of a window. */
export interface Page {
  all: Likeness[];
  /** The part of the window that the keyboard leaves. */
  view: Bounds;
}

/** How the content of a scroller, or the fixed part of a window, has moved since the last read. */
interface Motion {
  by: Point;
  view: Bounds;
}

type Groups = Map<string, Likeness[]>;

/** For each entry of `after` that is surely one of `before`, which one. */
export function pair(before: Page, after: Page): Map<Likeness, Likeness> {
  return new Pairing(before, after).run();
}

class Pairing {
  readonly #before: Page;
  readonly #after: Page;
  readonly #was: Groups;
  readonly #is: Groups;
  readonly #motions = new Map<Element | undefined, Motion>();
  readonly #pairs = new Map<Likeness, Likeness>();
  readonly #kept = new Set<Likeness>();
  #words: Set<string> | undefined;
  #uses: Map<string, string[]> | undefined;

  constructor(before: Page, after: Page) {
    this.#before = before;
    this.#after = after;
    this.#was = Map.groupBy(before.all, ({ own }) => own);
    this.#is = Map.groupBy(after.all, ({ own }) => own);
  }

  run(): Map<Likeness, Likeness> {
    const likely: [Likeness, Likeness][] = [];
    for (const [own, olds] of this.#was) {
      const news = this.#is.get(own) ?? [];
      const [old, now] = [olds[0], news[0]];
      if (!old || !now) continue;
      if (olds.length > 1 || news.length > 1) {
        for (const twins of toldApart(olds, news)) if (this.#sharesName(...twins)) likely.push(twins);
      } else if (!this.#changedRow(old, now)) {
        // What an edge has left of one row may be just what it leaves of the next.
        if (!(old.clipped || now.clipped) || this.#sharesName(old, now)) likely.push([old, now]);
      }
    }
    this.#measure(likely);
    for (const [old, now] of likely) if (!this.#leftTheView(old, now)) this.#join(old, now);
    this.#joinByPlace();
    if (this.#turnedPage()) this.#pairs.clear();
    return this.#pairs;
  }

  #join(old: Likeness, now: Likeness): void {
    this.#pairs.set(now, old);
    this.#kept.add(old);
  }

  /** Words may join a row or leave it. When some do each, it is another row. */
  #changedRow(old: Likeness, now: Likeness): boolean {
    if (!isPartOf(old.row, now.row) && !isPartOf(now.row, old.row)) return true;
    if (old.above === now.above || old.above === '' || now.above === '') return false;
    this.#words ??= new Set(this.#after.all.map(({ words }) => words));
    return !this.#words.has(old.above);
  }

  /** Each region is taken to have moved as most of what is in it has. One witness is not enough. */
  #measure(pairs: [Likeness, Likeness][]): void {
    for (const [region, members] of Map.groupBy(pairs, ([old]) => old.entry.scroller)) {
      const votes = [...Map.groupBy(members, ([old, now]) => placeKey(shiftOf(old, now))).values()];
      const [first, second] = votes.reduce((most, some) => (some.length > most.length ? some : most));
      if (!first || !second) continue;
      const view = first[1].entry.scroller?.visible ?? this.#after.view;
      this.#motions.set(region, { by: shiftOf(...first), view });
    }
  }

  /** Where it would be, had it moved with its region. */
  #expected({ box, entry }: Likeness): Bounds {
    const [x, y] = this.#motions.get(entry.scroller)?.by ?? [0, 0];
    return [box[0] + x, box[1] + y, box[2] + x, box[3] + y];
  }

  /** The part of it that should be in view. */
  #expectedInView(old: Likeness): Bounds | undefined {
    const { scroller } = old.entry;
    const view = this.#motions.get(scroller)?.view ?? scroller?.visible ?? this.#after.view;
    const inRegion = intersect(this.#expected(old), view);
    return inRegion && intersect(inRegion, this.#after.view);
  }

  /** What a move carries across an edge may lose all that it was known by. */
  #shouldShow(old: Likeness): boolean {
    const [expected, inView] = [this.#expected(old), this.#expectedInView(old)];
    return inView !== undefined && (sameBounds(expected, old.box) || sameBounds(expected, inView));
  }

  /** An edge may have cut words off a row, if one is left that no other row has. Typing may hide a field's hint. */
  #saysTheSame(old: Likeness, now: Likeness): boolean {
    if (rowKey(old) === rowKey(now)) return true;
    const [was, is] = [old.entry.labels, now.entry.labels];
    if (this.#changedRow(old, now) || (!isPartOf(was, is) && !isPartOf(is, was))) return false;
    if (!old.entry.scroller) return old.words === now.words || old.entry.role === 'field';
    if (old.entry.role === 'field' && !old.clipped && !now.clipped) return true;
    return this.#sharesName(old, now);
  }

  /** Whether both, or their rows, have a word that nothing else on the old page had. */
  #sharesName(old: Likeness, now: Likeness): boolean {
    const uses = (this.#uses ??= Map.groupBy(
      this.#before.all.flatMap(({ entry }) => entry.labels),
      (word) => word,
    ));
    const left = new Set([...now.entry.labels, ...now.row, now.above]);
    return [...old.entry.labels, ...old.row, old.above].some(
      (word) => left.has(word) && uses.get(word)?.length === 1,
    );
  }

  /** One that scrolled out at the top is not its double that came in at the bottom. */
  #leftTheView(old: Likeness, now: Likeness): boolean {
    if (!old.entry.scroller || sameBounds(old.box, now.box)) return false;
    return !isAt(now.box, this.#expected(old)) && !this.#expectedInView(old);
  }

  /** Look-alikes, and rows that an edge has cut, keep their references if they are just where they should be. */
  #joinByPlace(): void {
    const olds = this.#before.all.filter((old) => !this.#kept.has(old));
    const news = this.#after.all.filter((now) => !this.#pairs.has(now)).reverse();
    if (olds.length === 0 || news.length === 0) return;
    const byStart = Map.groupBy(news, ({ entry, box }) => entry.shape + placeKey([box[0], box[1]]));
    const byEnd = Map.groupBy(news, ({ entry, box }) => entry.shape + placeKey([box[2], box[3]]));
    const taken = new Set<Likeness>();
    const take = (old: Likeness, there: Likeness[] | undefined): Likeness | undefined => {
      while (there?.length && taken.has(there[there.length - 1] ?? old)) there.pop();
      const now = there?.at(-1);
      if (!now || !this.#saysTheSame(old, now)) return undefined;
      taken.add(now);
      return now;
    };

    const found: [Likeness, Likeness][] = [];
    const lost: Likeness[] = [];
    for (const old of olds) {
      const [left, top, right, bottom] = this.#expected(old);
      const now =
        take(old, byStart.get(old.entry.shape + placeKey([left, top]))) ??
        take(old, byEnd.get(old.entry.shape + placeKey([right, bottom])));
      if (now) found.push([old, now]);
      else if (this.#shouldShow(old)) lost.push(old);
    }
    const added = news.filter((now) => !taken.has(now) && !this.#cameIntoView(now));
    const isDoubtful = this.#doubts(lost, added);
    for (const [old, now] of found) if (!isDoubtful(old, now)) this.#join(old, now);
  }

  /** When a row comes or goes, the next takes its place, and a look-alike's place proves nothing. */
  #doubts(lost: Likeness[], added: Likeness[]): (old: Likeness, now: Likeness) => boolean {
    const recounted = new Set([...lost, ...added].map(rowKey));
    const changed = new Set(lost.map(({ entry }) => entry.scroller));
    const torn = new Set<Element | undefined>();
    for (const [now, old] of this.#pairs)
      if (!isAt(now.box, this.#expected(old))) torn.add(old.entry.scroller);
    return (old, now) => {
      const { scroller, role } = old.entry;
      if (recounted.has(rowKey(old))) return true;
      // The boxes for a code must outlast the countdown under them.
      const steady = !changed.has(scroller) || (role === 'field' && this.#motions.has(scroller));
      return scroller !== undefined && (torn.has(scroller) || !steady) && !this.#sharesName(old, now);
    };
  }

  #cameIntoView(now: Likeness): boolean {
    const twin = this.#was.get(now.own)?.[0];
    if (!twin) return true;
    const [x, y] = this.#motions.get(twin.entry.scroller)?.by ?? [0, 0];
    const from: Bounds = [now.box[0] - x, now.box[1] - y, now.box[2] - x, now.box[3] - y];
    const inRegion = intersect(from, twin.entry.scroller?.visible ?? this.#before.view);
    return !inRegion || !intersect(inRegion, this.#before.view);
  }

  /** The title, a field, or half of the prose has given way to other words, and not by scrolling. */
  #turnedPage(): boolean {
    const isField = ({ entry }: Likeness): boolean => entry.role === 'field';
    const counts = (one: Likeness): boolean => isField(one) || isProse(one);
    const fresh = this.#after.all.filter(
      (now) => !this.#pairs.has(now) && !this.#was.has(now.own) && counts(now),
    );
    if (fresh.length === 0) return false;
    const listed = listsIn(this.#before.all);
    const prose = this.#before.all.filter((old) => counts(old) && !listed.has(old.entry.scroller));
    const gone = prose.filter(
      (old) => !this.#kept.has(old) && !this.#is.has(old.own) && this.#expectedInView(old),
    );
    if (gone.length === 0) return false;
    return (
      gone[0] === prose[0] || gone.length * 2 >= prose.length || (gone.some(isField) && fresh.some(isField))
    );
  }
}

/** The pairs among look-alikes whose whole rows say the same, and what no other says. */
function toldApart(olds: Likeness[], news: Likeness[]): [Likeness, Likeness][] {
  const is = Map.groupBy(news, rowKey);
  const pairs: [Likeness, Likeness][] = [];
  for (const [key, [old, twin]] of Map.groupBy(olds, rowKey)) {
    const [now, other] = is.get(key) ?? [];
    if (old && now && !twin && !other) pairs.push([old, now]);
  }
  return pairs;
}

/** The scrollers that hold lists. All their words can change at one fling. */
function listsIn(all: Likeness[]): Set<Element | undefined> {
  const lists = new Set<Element | undefined>();
  for (const [scroller, members] of Map.groupBy(all, ({ entry }) => entry.scroller)) {
    const shapes = Map.groupBy(members, ({ entry }) => entry.shape);
    if (scroller && members.length >= shapes.size * 3) lists.add(scroller);
  }
  return lists;
}

function rowKey({ own, row, above }: Likeness): string {
  return `${own}\n${above}\n${row.join('\0')}`;
}

function isPartOf(some: string[], all: string[]): boolean {
  return some.every((word) => all.includes(word));
}

function isAt(a: Bounds, b: Bounds): boolean {
  return (a[0] === b[0] && a[1] === b[1]) || (a[2] === b[2] && a[3] === b[3]);
}

function shiftOf(old: Likeness, now: Likeness): Point {
  return [now.box[0] - old.box[0], now.box[1] - old.box[1]];
}

function placeKey([x, y]: Point): number {
  return x * 65_537 + y;
}
