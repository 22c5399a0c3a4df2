// Full-text search over the shards that index.py writes. Nothing is loaded until something is looked for.
"use strict";

const VERSION = document.currentScript.dataset.version;
const MOST_TERMS = 24;
const SHORTEST_STEM = 3;
const SHORTEST_PREFIX = 3;
// Passages are read this many at a time, to put those with the words together first.
const BATCH = 20;
// A phrase of common words may be in none of thousands of candidates, so each request for hits reads only so many.
const MOST_BATCHES = 10;
const ENDINGS = ["", "s", "es", "e", "ed", "ing", "y", "ies", "ied", "ion", "ions", "ation", "ations", "ment", "ments"];
// Russian and Greek endings, as they are once folded. What is left of such a word is looked for as a prefix.
const RUSSIAN_ENDING = /(?<=^[а-я]{4,})(?:[аяиы]ми|[ое]го|[ое]му|[аяиы]х|[аяоеиы]м|[ое]в|[аяоеиыуюь]{1,2})$/u;
const GREEK_ENDING = /(?<=^[α-ω]{4,})(?:ου|ει|οι|[αεηιουω])[σν]?$/u;
// A quotation or a run of other characters, either of which may follow a minus.
const PART = /(?<!\S)(-?)["“„«]([^"“”»]*)["“”»]|(\S+)/gu;
// A number or code in parts, such as 4.2.1 or P-101, whose parts mean nothing apart.
const CODE = /^(?=.*\d)[ -~]*[a-z\d][-./:_,][a-z\d]/i;
// How much a match counts, against the word as it was typed.
const OTHER_FORM = 0.8;
const COMPLETION = 0.4;
const IN_TITLE = 0.4;
// What a passage gains for holding the query as typed (twice in its heading), and for each two words together.
const IN_ORDER = 0.5;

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

// As "trim" and "trimmed".
const doubled = (stem) => (/[aeiou][bdgmnprt]$/.test(stem) ? ["ed", "ing"].map((end) => stem + stem.at(-1) + end) : []);
const undoubled = (stem, typed) => (/([bdgmnprt])\1$/.test(stem) && /(ed|ing)$/.test(typed) ? [stem.slice(0, -1)] : []);

/** One word of a query, with the English forms that count as it. */
class Word {
  constructor(typed, { exact, unfinished }) {
    const inflects = !exact && /^[a-z]+$/.test(typed);
    const cuts = ENDINGS.filter((ending) => typed.endsWith(ending) && typed.length - ending.length >= SHORTEST_STEM);
    const stems = inflects ? cuts.map((ending) => typed.slice(0, typed.length - ending.length)) : [];
    // A stem as short as "car" would otherwise match "care" and "cared".
    const endings = (stem) => (stem.length > SHORTEST_STEM ? ENDINGS : ["", "s"]);
    this.typed = typed;
    const forms = (stem) => [...endings(stem).map((ending) => stem + ending), ...doubled(stem)];
    this.forms = new Set([typed, ...stems.flatMap((stem) => [stem, ...undoubled(stem, typed)]).flatMap(forms)]);
    this.isStemmed = !exact && /^[а-яα-ω]{4,}$/u.test(typed);
    this.prefix = unfinished && typed.length >= SHORTEST_PREFIX ? typed : null;
    if (this.isStemmed) this.prefix = typed.replace(RUSSIAN_ENDING, "").replace(GREEK_ENDING, "");
  }

  /** From 0, for a term that is not this word, to 1. */
  match(term) {
    if (this.forms.has(term)) return term === this.typed ? 1 : OTHER_FORM;
    if (!this.prefix || !term.startsWith(this.prefix)) return 0;
    return this.isStemmed ? OTHER_FORM : COMPLETION;
  }
}

const isPhrases = (group) => group.every((term) => term.phrase);

/** How many of the query's words are somewhere followed by the next, with no more than a space or hyphen between. */
function neighbours(matches) {
  const isFollowed = ({ word, end }, n) => matches[n + 1]?.word === word + 1 && matches[n + 1].start <= end + 1;
  return new Set(matches.filter(isFollowed).map((match) => match.word)).size;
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

  line(text) {
    return this.tokens(text).map((token) => token.term).join(" ");
  }

  /** One part of a query. With a `phrase`, a passage must hold its words side by side and as they stand. */
  term(text, { exact, unfinished }) {
    const tokens = this.paired(this.tokens(text));
    const isOpen = text.endsWith("*") || (unfinished && tokens.at(-1)?.end === text.length);
    const words = tokens.map(({ term }, n) => new Word(term, { exact, unfinished: isOpen && n === tokens.length - 1 }));
    // In capitals, a function word is a name: WHO, IT.
    const isFiller = !exact && !/^[A-Z]{2,}/.test(text) && words.every((word) => this.fillers.has(word.typed));
    const phrase = exact || CODE.test(text) ? ` ${this.line(text)}${isOpen ? "" : " "}` : null;
    const telling = words.filter((word) => !this.fillers.has(word.typed));
    return { words: telling.length ? telling : words, phrase, isFiller };
  }

  /** As the command reads a query: `groups` of alternatives, one of each of which is wanted, and `unwanted` terms. */
  parse(typed) {
    const query = typed.normalize("NFC");
    const terms = [];
    let operator = null;
    for (const { 1: minus, 2: quoted, 3: bare, index } of query.matchAll(PART)) {
      if (terms.length && ["AND", "OR", "NOT"].includes(bare)) {
        operator = bare;
        continue;
      }
      const isUnwanted = Boolean(minus) || operator === "NOT" || /^-\p{L}/u.test(bare ?? "");
      const unfinished = !isUnwanted && index + bare?.length === query.length;
      const term = this.term(quoted ?? bare, { exact: !bare, unfinished });
      if (term.words.length) terms.push({ ...term, isUnwanted, isAlternative: operator === "OR" });
      operator = null;
    }
    const those = (all, test) => (all.some(test) ? all.filter(test) : all);
    // With nothing to take it from, -v is a thing to look for.
    const wanted = those(terms, (term) => !term.isUnwanted);
    const groups = [];
    for (const term of those(wanted, (one) => !one.isFiller || one.isAlternative).slice(0, MOST_TERMS)) {
      if (term.isAlternative && groups.length) groups.at(-1).push(term);
      else groups.push([term]);
    }
    const words = groups.flat().flatMap((term) => term.words).slice(0, MOST_TERMS);
    const unwanted = terms.filter((term) => !wanted.includes(term)).slice(0, MOST_TERMS);
    return { groups, words, unwanted, line: this.line(query) };
  }

  /** By passage, how strongly it holds the word. */
  async weights(word) {
    const { firstTerms, weights } = this.index;
    const prefix = word.prefix ?? word.typed;
    const numbers = new Set([prefix, ...word.forms].map((form) => lastUpTo(firstTerms, form)));
    for (let n = lastUpTo(firstTerms, prefix) + 1; word.prefix && firstTerms[n]?.startsWith(prefix); n++) {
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
  async rank({ groups, words, unwanted }, only) {
    const lists = await Promise.all(words.map((word) => this.weights(word)));
    const barring = unwanted.filter((term) => !term.phrase);
    const barred = await Promise.all(barring.map((term) => Promise.all(term.words.map((word) => this.weights(word)))));
    const rarities = lists.map((list) => Math.log(1 + this.index.passages / (list.size + 0.5)));
    const titled = words.map((word) => this.titles.map((terms) => terms.some((term) => word.match(term))));
    const ranked = [];
    for (const id of new Set(lists.flatMap((list) => [...list.keys()]))) {
      const entry = lastUpTo(this.starts, id);
      if (only && this.index.entries[entry][1] !== only) continue;
      if (barred.some((own) => own.every((list) => list.has(id)))) continue;
      const strengths = lists.map((list, n) => list.get(id) ?? (titled[n][entry] ? IN_TITLE : 0));
      const has = (term) => term.words.every((word) => strengths[words.indexOf(word)] !== 0);
      const lacking = groups.filter((group) => !group.some(has));
      if (lacking.some(isPhrases)) continue;
      const score = strengths.reduce((sum, strength, n) => sum + strength * rarities[n], 0);
      // An entry's first passage stands for the entry itself.
      const isWanted = id === this.starts[entry] && titled.every((titles) => titles[entry]);
      ranked.push({ id, entry, score: isWanted ? 4 * score : score, complete: !lacking.length });
    }
    return ranked.sort((a, b) => b.score - a.score || a.id - b.id);
  }

  /** The candidate with its text and the matches in it, or null if it lacks a phrase or has one that is unwanted. */
  async read(candidate, query) {
    const { perShard, entries } = this.index;
    const texts = await shard(`text-${Math.floor(candidate.id / perShard)}`);
    const [href, heading, place, kind, text] = texts[candidate.id % perShard];
    const [, slug, title] = entries[candidate.entry];
    const tokens = this.tokens(text);
    const lines = [this.line(heading), tokens.map((token) => token.term).join(" ")].map((line) => ` ${line} `);
    const has = ({ phrase }) => phrase && lines.some((line) => line.includes(phrase));
    const isSupplied = (term) => has(term) || ` ${this.line(title)} `.includes(term.phrase);
    if (query.unwanted.some(has)) return null;
    if (!query.groups.filter(isPhrases).every((group) => group.some(isSupplied))) return null;
    const pairs = this.paired(tokens).filter((token) => this.unspaced.test(token.term));
    const matches = [...tokens, ...pairs]
      .map((token) => ({ ...token, word: query.words.findIndex((word) => word.match(token.term)) }))
      .filter((token) => token.word >= 0)
      .sort((a, b) => a.start - b.start);
    const [inHeading, inText] = lines.map((line) => line.includes(` ${query.line} `));
    const score = candidate.score * (1 + IN_ORDER * (2 * inHeading + inText + neighbours(matches)));
    return { slug, title, href, heading, place, kind, text, matches, score };
  }

  /** `next()` gives the next hits. With phrases, `total` is null: it is not known until every passage is read. */
  async search(typed, only) {
    const query = this.parse(typed);
    const ranked = await this.rank(query, only);
    const complete = ranked.filter((candidate) => candidate.complete);
    const waiting = complete.length ? complete : ranked;
    const next = async (isWanted) => {
      const hits = [];
      for (let batch = 0; batch < MOST_BATCHES && waiting.length && hits.length < BATCH / 2 && isWanted(); batch++) {
        const read = await Promise.all(waiting.splice(0, BATCH).map((candidate) => this.read(candidate, query)));
        hits.push(...read.filter(Boolean));
      }
      return hits.sort((a, b) => b.score - a.score);
    };
    const total = [...query.groups.flat(), ...query.unwanted].some((term) => term.phrase) ? null : waiting.length;
    return { total, partial: !complete.length, next, unread: () => waiting.length };
  }
}
