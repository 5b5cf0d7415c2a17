const GROUPING = /(?<=\d)[\s\-()]+(?=\d)|[()]/g;

/** Whether a field shows what was typed. A formatter may add separators and regroup digits, but not change a number. */
export function holdsValue(shown: string, typed: string): boolean {
  if (shown === typed) return true;
  if (!/\d/.test(typed)) return false;
  const wanted = /^[\d\s\-()+]+$/.test(typed) ? typed.replace(GROUPING, '') : typed;
  const isDate = /^\d+\.\d+\.\d+$/.test(shown);
  let at = 0;
  for (const [place, char] of shown.split('').entries()) {
    if (char === wanted[at]) at++;
    else if (char === '.' || char === ',') {
      // It changes no number before two last zeros, or before a group of three.
      if (at === wanted.length && shown.slice(place + 1) === '00') return true;
      if (!isDate && !/^\d{3}(?!\d)/.test(shown.slice(place + 1, place + 5))) return false;
    } else if (!/[\s\-()/:]/.test(char) || (char === '-' && at === 0)) return false;
  }
  return at === wanted.length;
}
