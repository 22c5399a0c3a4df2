// Loading the index's files, and cutting a text into words and stems as cat/browse/search/words.py does.
"use strict";

const VERSION = document.currentScript.dataset.version;

const loads = new Map();
const arrived = new Map();

/** Each of the index's files calls this. */
function shardLoaded(name, content) {
  arrived.set(name, content);
}

function load(file, version = VERSION) {
  if (!loads.has(file)) {
    const script = Object.assign(document.createElement("script"), { src: `assets/${file}.js?v=${version}` });
    const loading = new Promise((resolve, reject) => {
      script.onload = resolve;
      script.onerror = () => {
        loads.delete(file);
        reject(new Error(`assets/${file}.js could not be loaded`));
      };
    });
    loads.set(file, loading);
    document.head.append(script);
  }
  return loads.get(file);
}

async function shard(name, version) {
  await load(`search/${name}`, version);
  return arrived.get(name);
}

class Language {
  static async load() {
    const [tables] = await Promise.all([shard("language"), load("snowball")]);
    return new Language(tables);
  }

  /** From the tables that language.py writes. */
  constructor(tables) {
    Object.assign(this, tables);
    this.unspaced = new RegExp(`[${tables.unspaced}]`, "u");
    this.decimalSign = new RegExp(tables.decimalSign, "g");
    this.fillers = new Set(tables.fillers);
    this.generic = new Set(tables.generic);
    this.stemmers = { english: new EnglishStemmer(), russian: new RussianStemmer(), greek: new GreekStemmer() };
  }

  fold(character) {
    if (Object.hasOwn(this.folds, character)) return this.folds[character];
    if (this.unspaced.test(character)) return ` ${character} `;
    return /[\p{L}\p{N}\p{M}]/u.test(character) ? character : " ";
  }

  /** The words of `text` as folded, each with where it starts and ends. */
  tokens(text) {
    const tokens = [];
    let [position, open] = [0, null];
    const signs = new Set(Array.from(text.matchAll(this.decimalSign), (sign) => sign.index));
    for (const character of text) {
      const end = position + character.length;
      for (const letter of signs.has(position) ? ` ${this.signWords[character]} ` : this.fold(character)) {
        if (letter === " ") open = null;
        else if (open) Object.assign(open, { word: open.word + letter, end });
        else tokens.push((open = { word: letter, start: position, end }));
      }
      position = end;
    }
    return tokens;
  }

  words(text) {
    return this.tokens(text).map((token) => token.word);
  }

  stem(word) {
    if (Object.hasOwn(this.letters, word)) return this.letters[word];
    if (/^\p{Script=Latin}/u.test(word)) {
      return this.stemmers.english.stemWord(word.replace(/^var(?=(?:epsilon|theta|kappa|phi|rho|pi|sigma)$)/, ""));
    }
    const script = /^\p{Script=Cyrillic}/u.test(word) ? "russian" : /^\p{Script=Greek}/u.test(word) && "greek";
    if (!script) return word;
    const stem = this.words(this.stemmers[script].stemWord(word.replace(/(?<=[еиоы])и$/, "й"))).join("");
    return stem.length >= this.numbers.SHORTEST_STEM ? stem : word;
  }
}
