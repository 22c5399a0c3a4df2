// Full-text search over the shards that index.py writes. Nothing is loaded until something is looked for.
"use strict";

const VERSION = document.currentScript.dataset.version;
const MOST_WORDS = 24;
const SHORTEST_STEM = 3;
const SHORTEST_PREFIX = 3;
// Passages are read this many at a time, to put those with the words together first.
const BATCH = 20;
// A phrase of common words may be in none of thousands of candidates, so each request for hits reads only so many.
const MOST_BATCHES = 10;
const ENDINGS = ["", "s", "es", "e", "ed", "ing", "y", "ies", "ied", "ion", "ions", "ation", "ations", "ment", "ments"];
// How much a match counts, against the word as it was typed.
const OTHER_FORM = 0.8;
const COMPLETION = 0.4;
const IN_TITLE = 0.4;

const shards = new Map();
const arrived = new Map();

/** Each shard's script calls this. */
function shardLoaded(name, content) {
  arrived.set(name, content);
}

function shard(name) {
  if (!shards.has(name)) {
    const script = Object.assign(document.createElement("script"), { src: `assets/search/${name}.js?v=${VERSION}` });
    const loading = new Promise((resolve, reject) => {
      script.onload = () => resolve(arrived.get(name));
      script.onerror = () => {
        shards.delete(name);
        reject(new Error(`assets/search/${name}.js could not be loaded`));
      };
    });
    shards.set(name, loading);
    document.head.append(script);
  }
  return shards.get(name);
}

/** The position of the last item that is not after `value`, or 0. */
function lastUpTo(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= value) low = middle;
    else high = middle;
  }
  return low;
}

/** One word of a query, with the English forms that count as it. */
class Word {
  constructor(typed, { exact, unfinished }) {
    const inflects = !exact && /^[a-z]+$/.test(typed);
    const cuts = ENDINGS.filter((ending) => typed.endsWith(ending) && typed.length - ending.length >= SHORTEST_STEM);
    const stems = inflects ? cuts.map((ending) => typed.slice(0, typed.length - ending.length)) : [];
    // A stem as short as "car" would otherwise match "care" and "cared".
    const endings = (stem) => (stem.length > SHORTEST_STEM ? ENDINGS : ["", "s"]);
    this.typed = typed;
    this.forms = new Set([typed, ...stems.flatMap((stem) => endings(stem).map((ending) => stem + ending))]);
    this.completes = unfinished && typed.length >= SHORTEST_PREFIX;
  }

  /** From 0, for a term that is not this word, to 1. */
  match(term) {
    if (this.forms.has(term)) return term === this.typed ? 1 : OTHER_FORM;
    return this.completes && term.startsWith(this.typed) ? COMPLETION : 0;
  }
}

class Library {
  constructor(index) {
    this.index = index;
    this.unspaced = new RegExp(`[${index.unspaced}]`, "u");
    this.fillers = new Set(index.fillers);
    this.starts = index.entries.map(([start]) => start);
    this.titles = index.entries.map(([, , title]) => this.tokens(title).map((token) => token.term));
  }

  fold(character) {
    if (character in this.index.folds) return this.index.folds[character];
    if (this.unspaced.test(character)) return ` ${character} `;
    return /[\p{L}\p{N}\p{M}]/u.test(character) ? character : " ";
  }

  /** The terms of `text`, each with where it starts and ends. */
  tokens(text) {
    const tokens = [];
    let [position, open] = [0, null];
    for (const character of text) {
      const end = position + character.length;
      for (const letter of this.fold(character)) {
        if (letter === " ") open = null;
        else if (open) Object.assign(open, { term: open.term + letter, end });
        else tokens.push((open = { term: letter, start: position, end }));
      }
      position = end;
    }
    return tokens;
  }

  /** The terms, with each run of unspaced characters as the pairs that the index holds. */
  paired(tokens) {
    const joins = (n) => [n, n + 1].every((at) => tokens[at] && this.unspaced.test(tokens[at].term));
    return tokens.flatMap((token, n) => {
      if (joins(n)) return { term: token.term + tokens[n + 1].term, start: token.start, end: tokens[n + 1].end };
      return joins(n - 1) || token.term === this.index.barrier ? [] : token;
    });
  }

  /** The words to look for, and the phrases in quotes, which a passage must hold as they stand. */
  parse(query) {
    const parts = query.normalize("NFC").split(/["“”„«»]/);
    const line = (text) => this.tokens(text).map((token) => token.term).join(" ");
    const isQuoted = (n) => n % 2 === 1 && n < parts.length - 1;
    const words = parts.flatMap((part, n) =>
      this.paired(this.tokens(part)).map(({ term, start, end }) => {
        // In capitals, a function word is a name: WHO, IT.
        const filler = this.fillers.has(term) && !/^[A-Z]{2,}$/.test(part.slice(start, end));
        const unfinished = part[end] === "*" || (n === parts.length - 1 && end === part.length);
        return Object.assign(new Word(term, { exact: isQuoted(n), unfinished }), { filler });
      }),
    );
    const telling = words.filter((word) => !word.filler);
    const distinct = new Map((telling.length ? telling : words).map((word) => [word.typed, word]));
    const phrases = parts.filter((_, n) => isQuoted(n)).map(line).filter(Boolean);
    return { words: [...distinct.values()].slice(0, MOST_WORDS), phrases, line: line(query) };
  }

  /** By passage, how strongly it holds the word. */
  async weights(word) {
    const { firstTerms, weights } = this.index;
    const numbers = new Set([...word.forms].map((form) => lastUpTo(firstTerms, form)));
    for (let n = lastUpTo(firstTerms, word.typed) + 1; word.completes && firstTerms[n]?.startsWith(word.typed); n++) {
      numbers.add(n);
    }
    const found = new Map();
    const loaded = firstTerms.length ? await Promise.all([...numbers].map((n) => shard(`terms-${n}`))) : [];
    for (const [term, gaps] of loaded.flat()) {
      const match = word.match(term);
      let posting = 0;
      for (const gap of match ? gaps : []) {
        posting += gap;
        const passage = Math.floor(posting / weights);
        found.set(passage, Math.max(found.get(passage) ?? 0, (match * (posting % weights)) / weights));
      }
    }
    return found;
  }

  /** Every passage with any of the words, best first. Its entry's title may supply the others. */
  async rank(words, only) {
    const lists = await Promise.all(words.map((word) => this.weights(word)));
    const rarities = lists.map((list) => Math.log(1 + this.index.passages / (list.size + 0.5)));
    const titled = words.map((word) => this.titles.map((terms) => terms.some((term) => word.match(term))));
    const ranked = [];
    for (const id of new Set(lists.flatMap((list) => [...list.keys()]))) {
      const entry = lastUpTo(this.starts, id);
      if (only && this.index.entries[entry][1] !== only) continue;
      const strengths = lists.map((list, n) => list.get(id) ?? (titled[n][entry] ? IN_TITLE : 0));
      const score = strengths.reduce((sum, strength, n) => sum + strength * rarities[n], 0);
      // An entry's first passage stands for the entry itself.
      const isWanted = id === this.starts[entry] && titled.every((titles) => titles[entry]);
      ranked.push({ id, entry, score: isWanted ? 4 * score : score, complete: strengths.every(Boolean) });
    }
    return ranked.sort((a, b) => b.score - a.score || a.id - b.id);
  }

  /** The candidate with its text and the matches in it, or null if it lacks a phrase. */
  async read(candidate, query) {
    const { perShard, entries } = this.index;
    const texts = await shard(`text-${Math.floor(candidate.id / perShard)}`);
    const [href, heading, place, kind, text] = texts[candidate.id % perShard];
    const [, slug, title] = entries[candidate.entry];
    const tokens = this.tokens(text);
    const line = ` ${[...this.tokens(heading), ...tokens].map((token) => token.term).join(" ")} `;
    if (!query.phrases.every((phrase) => line.includes(` ${phrase} `))) return null;
    const pairs = this.paired(tokens).filter((token) => this.unspaced.test(token.term));
    const matches = [...tokens, ...pairs]
      .map((token) => ({ ...token, word: query.words.findIndex((word) => word.match(token.term)) }))
      .filter((token) => token.word >= 0)
      .sort((a, b) => a.start - b.start);
    const score = candidate.score * (line.includes(` ${query.line} `) ? 1.5 : 1);
    return { slug, title, href, heading, place, kind, text, matches, score };
  }

  /** `next()` gives the next hits. With phrases, `total` is null: it is not known until every passage is read. */
  async search(typed, only) {
    const query = this.parse(typed);
    const ranked = await this.rank(query.words, only);
    const complete = ranked.filter((candidate) => candidate.complete);
    const waiting = complete.length || query.phrases.length ? complete : ranked;
    const next = async (isWanted) => {
      const hits = [];
      for (let batch = 0; batch < MOST_BATCHES && waiting.length && hits.length < BATCH / 2 && isWanted(); batch++) {
        const read = await Promise.all(waiting.splice(0, BATCH).map((candidate) => this.read(candidate, query)));
        hits.push(...read.filter(Boolean));
      }
      return hits.sort((a, b) => b.score - a.score);
    };
    const total = query.phrases.length ? null : waiting.length;
    return { total, partial: !complete.length, next, unread: () => waiting.length };
  }
}
