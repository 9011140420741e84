// Finds the words in which two texts differ: those outside a longest common subsequence of their words.
// A subsequence alone would pair the "the" and "of" of unrelated sentences, so a lone shared word between two
// differences counts as part of them.

/** Longer texts are not compared, since time and memory grow with the product of the lengths. */
export const MOST_WORDS = 4000;

// Chinese and Japanese characters count singly. So does a sign, since "p < 0.05" is not "p > 0.05".
const SINGLE = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}";
const WORD = new RegExp(`(?:(?![${SINGLE}])[\\p{L}\\p{N}\\p{M}]|(?<=\\d)[.,](?=\\d))+|\\S`, "gu");

/** @typedef {{start: number, end: number}} Span In code points. */

/**
 * Case and spacing make no difference. Neighbouring words that differ form one span.
 * @param {string} one
 * @param {string} other
 * @returns {[Span[], Span[]] | null} The spans of each text, or null if one has more than MOST_WORDS words.
 */
export function differences(one, other) {
  const [a, b] = [wordsOf(one), wordsOf(other)];
  if (Math.max(a.length, b.length) > MOST_WORDS) return null;
  // common[i][j] is the length of the longest common subsequence of a from i on and b from j on.
  const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      common[i][j] = a[i].key === b[j].key ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if (a[i].key === b[j].key) {
      const inner = i > 0 && j > 0 && i + 1 < a.length && j + 1 < b.length;
      const lone = inner && /\p{L}/u.test(a[i].key) && a[i - 1].key !== b[j - 1].key && a[i + 1].key !== b[j + 1].key;
      a[i++].shared = !lone;
      b[j++].shared = !lone;
    } else if (common[i + 1][j] >= common[i][j + 1]) i++;
    else j++;
  }
  return [unshared(a), unshared(b)];
}

/** @param {string} text */
function wordsOf(text) {
  let [units, end] = [0, 0];
  return Array.from(text.matchAll(WORD), (match) => {
    const start = end + match.index - units; // white space is one UTF-16 unit a character
    end = start + Array.from(match[0]).length;
    units = match.index + match[0].length;
    return { start, end, key: match[0].normalize("NFC").toLowerCase(), shared: false };
  });
}

/** @param {ReturnType<typeof wordsOf>} words */
function unshared(words) {
  /** @type {Span[]} */
  const spans = [];
  words.forEach(({ start, end, shared }, index) => {
    if (shared) return;
    if (index > 0 && !words[index - 1].shared) spans[spans.length - 1].end = end;
    else spans.push({ start, end });
  });
  return spans;
}
