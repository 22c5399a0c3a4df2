// Looking terms up in the files that index.py writes, and ranking as cat/browse/search/ranking.py does.
"use strict";

const [HEADING, TEXT, SEAM, CONTEXT, FIELDS] = [0, 1, 2, 3, 4];
// BM25's constants, as SQLite has them.
const [K1, B] = [1.2, 0.75];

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

function runningTotals(numbers) {
  let total = 0;
  return numbers.map((number) => (total += number));
}

const add = (totals, key, amount) => totals.set(key, (totals.get(key) ?? 0) + amount);
const rarity = (holding, among) => Math.log(1 + (Math.max(among - holding, 0) + 0.5) / (holding + 0.5));

/** Some entries' passages, with their words numbered from first to last. */
class Segment {
  static async load(address) {
    const [name, version] = address.split("?");
    const segment = Object.assign(new Segment(), { name, version, rows: new Map() });
    Object.assign(segment, await segment.shard("layout"));
    segment.starts = runningTotals([0, ...segment.lengths]);
    return segment;
  }

  shard(name) {
    return shard(`${this.name}/${name}`, this.version);
  }

  async terms(number) {
    const rows = await this.shard(`terms-${number}`);
    if (!this.rows.has(number)) this.rows.set(number, new Map(rows));
    return this.rows.get(number);
  }

  async lookUp(term) {
    return this.firstTerms.length ? ((await this.terms(lastUpTo(this.firstTerms, term))).get(term) ?? []) : [];
  }

  /** The words that can stand for the term's `n`th. Some may not be here. */
  async forms({ words, typed, exact, prefix }, n, language) {
    const word = words[n];
    if (!exact) {
      const own = language.stem(word) === word ? [word] : [];
      return [...new Set([typed[n], ...own, ...(await this.lookUp(`${word}=`))])];
    }
    if (!prefix || n < words.length - 1) return [word];
    const first = lastUpTo(this.firstTerms, word);
    const numbers = [...this.firstTerms.keys()].filter((at) => at === first || this.firstTerms[at].startsWith(word));
    const terms = (await Promise.all(numbers.map((at) => this.terms(at)))).flatMap((rows) => [...rows.keys()]);
    return terms.filter((term) => term.startsWith(word) && !term.endsWith("="));
  }

  /** Where the term starts. `seen` gathers the forms of each of its words, by which a hit's text is marked. */
  async positions(term, language, seen) {
    let starts = null;
    for (let n = 0; n < term.words.length && starts?.length !== 0; n++) {
      const forms = await this.forms(term, n, language);
      for (const form of forms) seen[n].add(form);
      const found = (await Promise.all(forms.map((form) => this.lookUp(form)))).flatMap(runningTotals);
      const next = starts && new Set(found);
      starts = starts ? starts.filter((start) => next.has(start + n)) : found;
    }
    return starts;
  }

  /** By passage, how often it has the term; 0 if only the headings above it do. */
  counts(term, positions, headingWeight) {
    const counts = new Map();
    for (const position of positions) {
      const at = lastUpTo(this.starts, position);
      const field = at % FIELDS;
      // A quotation may run on over the end of its page.
      const end = this.starts[at + (term.exact && field === TEXT ? 2 : 1)];
      if (position + term.words.length > end || field === SEAM || (field === CONTEXT && term.exact)) continue;
      add(counts, this.passages[(at - field) / FIELDS], field === HEADING ? headingWeight : field === TEXT ? 1 : 0);
    }
    return counts;
  }
}

class Library {
  static async load() {
    const [language, index] = await Promise.all([Language.load(), shard("index")]);
    return new Library(language, await Promise.all(index.segments.map(Segment.load)), index.perFile);
  }

  constructor(language, segments, perFile) {
    Object.assign(this, { language, segments, perFile, entries: new Map() });
    for (const segment of segments) {
      const firsts = segment.entries.map(([, , , first]) => first);
      segment.passages = segment.pages.map((page, n) => this.passage(segment, n, segment.entries[lastUpTo(firsts, n)]));
    }
    const passages = segments.flatMap((segment) => segment.passages);
    this.size = passages.length;
    this.meanLength = sum(passages.map((passage) => passage.length)) / this.size;
  }

  /** An entry's first passage is its title. One that is on no page counts as a page by itself. */
  passage(segment, number, [name, title, labels]) {
    const lengths = segment.lengths.slice(number * FIELDS, (number + 1) * FIELDS);
    const passage = { segment, number, length: sum(lengths) - lengths[SEAM], minor: segment.pages[number] % 2 };
    if (!this.entries.has(name)) this.entries.set(name, { name, title, labels, first: passage, size: 0 });
    passage.entry = this.entries.get(name);
    passage.order = passage.entry.size++;
    passage.page = segment.pages[number] > 1 ? `${name}/${segment.pages[number] >> 1}` : passage;
    return passage;
  }

  /** By passage, BM25's weight for how often it has the term. */
  async strengths(term) {
    term.forms = term.words.map(() => new Set());
    const found = await Promise.all(this.segments.map((one) => one.positions(term, this.language, term.forms)));
    const counts = this.segments.flatMap((one, n) => [...one.counts(term, found[n], this.language.numbers.HEADING_WEIGHT)]);
    const damping = (passage) => K1 * (1 - B + (B * passage.length) / this.meanLength);
    return counts.map(([passage, count]) => [passage, (count * (K1 + 1)) / (count + damping(passage))]);
  }

  /** What the term says for each passage. Only evidence that `leads` can make a hit of one. */
  async evidence(term, weight, clause, only) {
    const everywhere = await this.strengths(term);
    const here = everywhere.filter(([passage]) => !only || passage.entry === only);
    const general = rarity(everywhere.length, this.size);
    const scale = weight * (only ? (general + rarity(here.length, only.size)) / 2 : general);
    const { CONTEXT_STRENGTH } = this.language.numbers;
    return [
      { clause, leads: true, scores: here.filter(([, own]) => own).map(([passage, own]) => [passage, scale * own]) },
      { clause, scores: here.filter(([, own]) => !own).map(([passage]) => [passage, scale * CONTEXT_STRENGTH]) },
    ];
  }

  async labelled(token, clause, only) {
    const holders = async (segment) => runningTotals(await segment.lookUp(`#${token}`)).map((n) => segment.passages[n]);
    const found = [...new Set((await Promise.all(this.segments.map(holders))).flat())];
    const score = this.language.numbers.LABEL_SCORE * clause.weight;
    return { clause, leads: true, scores: found.filter((one) => !only || one.entry === only).map((one) => [one, score]) };
  }

  /** Best first. `name` keeps the search to one entry. */
  async search(query, name) {
    const only = name && (this.entries.get(name) ?? { size: 0 });
    const evidence = await Promise.all([
      ...query.clauses.flatMap((clause) => clause.terms.map((term) => this.evidence(term, clause.weight, clause, only))),
      ...query.clauses.flatMap((clause) => clause.labels.map((token) => this.labelled(token, clause, only))),
      ...[...query.fragments, ...query.pairs].map(({ term, weight }) => this.evidence(term, weight, null, only)),
    ]);
    const barred = (await Promise.all(query.unwanted.map((term) => this.strengths(term)))).flat();
    const ranked = this.rank(evidence.flat(), query.clauses, barred.filter(([, own]) => own).map(([passage]) => passage));
    const quoting = ranked.filter((hit) => !hit.missing.some((clause) => clause.required));
    return quoting.length && !query.isQuestion ? quoting : ranked;
  }

  rank(evidence, clauses, unwanted) {
    const { PAGE_SHARE, ENTRY_SHARE, MINOR_SHARE } = this.language.numbers;
    const [own, found, supplied] = [new Map(), new Set(), new Map(clauses.map((clause) => [clause, new Set()]))];
    for (const { clause, leads, scores } of evidence) {
      for (const [passage, score] of scores) {
        add(own, passage, score);
        supplied.get(clause)?.add(passage);
        if (leads) found.add(passage);
      }
    }
    for (const passage of unwanted) found.delete(passage);
    const [pages, entries, seen] = [bestOfEachTerm(evidence, "page"), bestOfEachTerm(evidence, "entry"), new Set()];
    const alone = (passage) => own.get(passage) * (passage.minor ? MINOR_SHARE : 1);
    const inOrder = (a, b) => (a.entry === b.entry ? a.order - b.order : a.entry.name < b.entry.name ? -1 : 1);
    const ranked = [...found].sort((a, b) => alone(b) - alone(a) || inOrder(a, b)).map((passage) => {
      const { page, entry } = passage;
      // Only its best passage speaks for a page, so that one page does not fill the list.
      const score = own.get(passage) + (seen.has(page) ? 0 : PAGE_SHARE * pages.get(page));
      seen.add(page);
      const missing = clauses.filter((one) => !supplied.get(one).has(passage) && !supplied.get(one).has(entry.first));
      const minor = passage.minor && (missing.length || passage !== entry.first);
      const isQuoted = !clauses.some((one) => one.required) || !(minor || missing.some((one) => one.required));
      const tier = !missing.length && !minor ? 0 : isQuoted ? 1 : 2;
      return { passage, missing, tier, score: score * (passage.minor ? MINOR_SHARE : 1) + ENTRY_SHARE * entries.get(entry) };
    });
    return ranked.sort((a, b) => a.tier - b.tier || b.score - a.score);
  }

  /** The hit with its text, and where the query's terms stand in that. A phrase is one match. */
  async read({ passage: { segment, number, entry }, missing }, query) {
    const shown = (await segment.shard(`text-${Math.floor(number / this.perFile)}`))[number % this.perFile];
    const tokens = this.language.tokens(shown.text + (shown.onward ?? ""));
    const fragments = missing.length ? query.fragments.map(({ term }) => term) : [];
    const matches = [...query.clauses.flatMap((clause) => clause.terms), ...fragments].flatMap((term) =>
      tokens.flatMap(({ start }, at) => {
        const isMatch = start < shown.text.length && term.forms.every((forms, n) => forms.has(tokens[at + n]?.word));
        return isMatch ? { term, start, end: tokens[at + term.words.length - 1].end } : [];
      }),
    );
    return { opening: 0, ...shown, entry, missing, matches: matches.sort((a, b) => a.start - b.start || b.end - a.end) };
  }
}

/** By page or entry, the sum of each term's best score in it. */
function bestOfEachTerm(evidence, group) {
  const totals = new Map();
  for (const { scores } of evidence) {
    const best = new Map();
    for (const [passage, score] of scores) best.set(passage[group], Math.max(best.get(passage[group]) ?? 0, score));
    for (const [key, score] of best) add(totals, key, score);
  }
  return totals;
}
