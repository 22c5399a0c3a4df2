// Whatever was typed, as terms. This follows cat/browse/search/query.py, and a test holds the two together.
"use strict";

const PART = /(?<![^\s([])(-)?["“„«]([^"“”»]*)["“”»]|(\S+)/gu;
const BETWEEN_TERMS = /[，。、；：？！?;]|,(?!\d)/;
const POSSESSIVE = /(?<=[\p{L}\p{N}])['’]s(?![\p{L}\p{N}])/gu;
const PARTS_OF_A_WORD = /[\p{L}\p{M}]{3,}|(?<!\d)(?:19|20)\d\d(?!\d)/gu;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const pairwise = (items) => items.slice(1).map((item, n) => [items[n], item]);
const distinct = (items, key) => [...Map.groupBy(items, key).values()].map((alike) => alike[0]);
const keyOf = ({ words, exact, prefix }) => `${words} ${exact} ${prefix}`;

/** A term is words side by side: their stems, or if `exact` the words as folded. With `prefix`, the last may go on. */
class Query {
  constructor(language, typed) {
    this.language = language;
    const { MOST_TERMS, AFTERTHOUGHT_WEIGHT, HINT_WEIGHT } = language.numbers;
    const text = typed.normalize("NFC");
    const those = (all, test) => (all.some(test) ? all.filter(test) : all);
    const everything = this.parts(text).slice(0, MOST_TERMS);
    const wanted = those(everything, (part) => !part.unwanted);
    const kept = those(wanted, (part) => !this.isFiller(part));
    this.isQuestion = text.includes("?", kept[0]?.start);
    for (const part of kept) part.weight = this.isQuestion && part.start > text.indexOf("?") ? AFTERTHOUGHT_WEIGHT : 1;
    const hint = (term, part) => ({ term, weight: HINT_WEIGHT * part.weight });
    const runs = pairwise(kept).map(([first, last]) => wanted.slice(wanted.indexOf(first), wanted.indexOf(last) + 1));
    const pairs = runs
      .filter((run) => !run.slice(1).some((part) => part.operator === "OR"))
      .map((run) => hint(this.stemmed(run.flatMap((part) => part.words)), run.at(-1)));
    const fragments = kept.flatMap((part) => this.fragmentsOf(part).map((term) => hint(term, part)));
    this.clauses = this.clausesOf(kept);
    this.unwanted = everything.filter((part) => !wanted.includes(part)).map((part) => this.termOf(part));
    this.pairs = distinct(pairs, ({ term }) => keyOf(term));
    this.fragments = distinct(fragments, ({ term }) => keyOf(term)).slice(0, MOST_TERMS);
  }

  parts(text) {
    const found = [];
    const named = this.labelsIn(text);
    let [operator, done] = ["", 0];
    for (const { 0: whole, 1: minus, 2: quoted, 3: bare = "", index } of text.matchAll(PART)) {
      if (index < done) continue;
      if (["AND", "OR", "NOT"].includes(bare) && found.length) {
        operator = bare;
        continue;
      }
      const unwanted = Boolean(minus) || operator === "NOT" || /^-[\p{L}_]/u.test(bare);
      const start = index + whole.length - bare.replace(/^[(['‘]+/, "").length;
      const label = bare && named.get(start);
      const spelt = (/^[^\0-\x7f\p{L}\p{N}]$/u.test(bare) && this.language.symbols[bare]) || bare;
      const pieces = quoted ? [quoted] : spelt.replace(POSSESSIVE, "").split(BETWEEN_TERMS);
      if (label) done = label.end;
      for (const piece of label ? [text.slice(start, done)] : pieces) {
        const words = this.language.words(piece);
        const part = { text: piece, words, start: index, exact: Boolean(quoted), unwanted, operator, label: label?.token };
        if (words.some((word) => word !== this.language.barrier)) found.push(part);
      }
      operator = "";
    }
    return found;
  }

  /** Names such as "Table 3", by where they start. An older browser cannot read the patterns, and goes by the words. */
  labelsIn(text) {
    const { patterns, kinds, numbers } = this.language.labels;
    const labels = new Map();
    try {
      for (const { 0: whole, groups, index } of patterns.flatMap((one) => [...text.matchAll(new RegExp(...one))])) {
        const number = (groups.number ?? "first").toLowerCase();
        const kind = kinds[(groups.word ?? "page").toLowerCase()] ?? "figure";
        const token = [kind, ...(kind === "page" && number === "first" ? number : (numbers[number] ?? number)).match(/[\p{L}\p{N}]+/gu)].join("·");
        labels.set(index, { token, end: index + whole.length });
      }
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
    return labels;
  }

  /** In capitals, a function word is a name: WHO, IT. */
  isFiller({ text, words, exact, operator }) {
    const isName = text.length > 1 && /\p{Lu}/u.test(text) && !/\p{Ll}/u.test(text);
    return !(exact || operator === "OR" || isName) && words.every((word) => this.language.fillers.has(word));
  }

  stemmed(typed) {
    return { words: typed.map((word) => this.language.stem(word)), typed, exact: false, prefix: false };
  }

  termOf({ text, words, exact }) {
    const prefix = text.endsWith("*");
    return exact || prefix ? { words, exact: true, prefix } : this.stemmed(words);
  }

  /** Each is one thing that is asked for, which any of its terms or labels supplies. */
  clausesOf(parts) {
    const clauses = [];
    for (const part of parts) {
      const [last, term, labels] = [clauses.at(-1), this.termOf(part), part.label ? [part.label] : []];
      if (last && part.operator === "OR") {
        Object.assign(last, { typed: `${last.typed} OR ${part.text}`, weight: 1, required: last.required && part.exact });
        last.terms.push(term);
        last.labels.push(...labels);
        continue;
      }
      if (last && part.operator === "AND") last.required = true;
      const isGeneric = !part.exact && this.language.generic.has(part.words.join(" "));
      const weight = part.weight * (isGeneric ? this.language.numbers.GENERIC_WEIGHT : 1);
      const required = part.weight === 1 && (part.exact || part.operator === "AND");
      clauses.push({ typed: part.text, terms: [term], labels, weight, required });
    }
    return distinct(clauses, (clause) => clause.terms.map(keyOf).join());
  }

  /** What counts as some of a term: its parts, or a quotation with other endings. */
  fragmentsOf({ text, words, exact, label }) {
    if (label || text.endsWith("*")) return [];
    if (exact) return [this.stemmed(words)];
    if (this.language.unspaced.test(text)) return words.length > 2 ? pairwise(words).map((two) => this.stemmed(two)) : [];
    if (words.length === 1 && !/\D(?:19|20)\d\d$/.test(words[0])) return [];
    const parts = words.join(" ").match(PARTS_OF_A_WORD) ?? [];
    return parts.filter((part) => !this.language.fillers.has(part)).map((part) => this.stemmed([part]));
  }
}
