"""Words that say what a line is, in the languages most often met."""

import re

from rungs import lexicon
from rungs.pdf.headings.folding import fold


def _folded(phrases: str) -> frozenset[str]:
    return frozenset(fold(phrase) for phrase in phrases.split(","))


CONTENTS = _folded(
    "short contents, brief contents, contents at a glance, detailed contents, πίνακας περιεχομένων, daftar isi,"
    "contents, table of contents, content, toc, inhalt, inhaltsverzeichnis, sommaire, table des matières, índice,"
    "índice general, contenido, contenidos, tabla de contenido, tabla de contenidos, sumario, conteúdo, sommario,"
    "inhoud, inhoudsopgave, spis treści, obsah, innehåll, innhold, indhold, sisällys, tartalomjegyzék, içindekiler,"
    "содержание, оглавление, зміст, περιεχόμενα, 目录, 目錄, 目次, 목차, 차례, mục lục,"
    "المحتويات, الفهرس, תוכן עניינים"
)
LISTS_OF_FLOATS = _folded(
    "list of figures, list of tables, figures, tables, table of figures, table of tables, illustrations, listings,"
    "list of illustrations, list of algorithms, list of listings, list of boxes, abbildungsverzeichnis,"
    "tabellenverzeichnis, table des figures, liste des figures, liste des tableaux, índice de figuras,"
    "índice de tablas, lista de figuras, lista de tabelas, lista de ilustrações, список иллюстраций, список таблиц,"
    "插图, 表格, 插图目录, 表格目录, 図目次, 表目次"
)
REFERENCES = _folded(
    "references, bibliography, works cited, literature cited, literatur, literaturverzeichnis, références,"
    "bibliographie, referencias, bibliografía, список литературы, литература, список использованных источников,"
    "βιβλιογραφία, 参考文献, 참고문헌"
)
_INDEXES = _folded("index, subject index, stichwortverzeichnis, sachregister, предметный указатель, 索引")
OUTERMOST = (
    CONTENTS
    | LISTS_OF_FLOATS
    | REFERENCES
    | _INDEXES
    | _folded(
        "abstract, foreword, preface, executive summary, acknowledgments, acknowledgements, acknowledgment,"
        "acknowledgement, appendix, appendices, annex, annexes, glossary, abbreviations, revision history, vorwort,"
        "danksagung, anhang, glossar, résumé, préface, avant-propos, remerciements, annexe, glossaire, resumen,"
        "prólogo, agradecimientos, anexos, resumo, agradecimentos, предисловие, аннотация, приложение, 摘要, 前言,"
        "致谢, 附录, 謝辞"
    )
)
"""Front and back matter, which stands beside the chapters more often than inside one."""
STOCK_TITLES = OUTERMOST | _folded(
    "introduction, background, overview, summary, scope, purpose, related work, methods, method, methodology,"
    "materials and methods, results, discussion, results and discussion, conclusion, conclusions, future work,"
    "recommendations, limitations, definitions, einleitung, einführung, zusammenfassung, fazit, ergebnisse,"
    "introducción, conclusiones, resultados, introdução, conclusão, introduzione, conclusioni, inleiding, conclusie,"
    "wstęp, введение, заключение, выводы, εισαγωγή, 引言, 绪论, 概述, 简介, 结论, はじめに, おわりに, 서론, 결론,"
    "مقدمة"
)

CAPTION = re.compile(rf"{lexicon.CAPTION_WORD}\s*(?:[A-Z][.\-]?)?(?:\d|[IVX]+\b)", re.IGNORECASE)
ASIDE = re.compile(
    r"(?:theorem|lemma|proposition|corollary|definition|remark|proof|claim|conjecture|example|exercise|fact|case|step"
    r"|notes?|warning|caution|important|tip|notice|danger|source|key ?words|index terms|satz|beweis|hinweis|achtung"
    r"|théorème|lemme|preuve|remarque|nota|теорема|лемма|определение|доказательство|примечание|注意|警告|定理|关键词)"
    r"\s*(?:[A-Z]?[\d.\-]+\s*)?(?:$|[.:：(!—])|exhibit [\w.\-]*\d[.:]? \w",
    re.IGNORECASE,
)
CONTINUED = re.compile(rf"{lexicon.CONTINUED}[)）]$")
LETTER = re.compile(
    r"(?:Dear|Sehr geehrter?|Cher|Chère|Estimad[oa]s?|Gentile|Geachte|Уважаем\w+) .*[,:!]$|Madame, Monsieur"
    r"|(?i:(?:yours )?(?:sincerely|faithfully|truly)(?: yours)?,?$|(?:kind|best) regards|mit freundlichen grüßen)"
)
INVOICE = re.compile(
    r"(?:(?:tax |commercial |pro ?forma )?invoice|rechnung|facture|factura|fattura|factuur|faktura|receipt"
    r"|purchase order)"
    r"(?:$|s?[ -]?(?:n[or°º]\b|number|nummer|date|datum|[#:\d]))",
    re.IGNORECASE,
)
