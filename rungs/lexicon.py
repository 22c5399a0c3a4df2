"""The words and signs that every reader must recognise alike, in the languages most often met."""

from typing import Literal

from rungs.numerals import numeral

CaptionKind = Literal["figure", "table", "box", "chart", "algorithm", "listing"]
_CAPTION_WORDS: dict[CaptionKind, str] = {
    "figure": "figure fig figura figur figuur abbildung abb bild afbeelding illustration exhibit plate map scheme photo"
    " rysunek rys obrázek obr kuva şekil gambar hình рисунок рис εικόνα σχήμα شكل איור 图 圖 図 그림",
    "table": "table tab tabla tabela tabella tabelle tabell tabel tableau cuadro quadro tabulka taulukko tablo bảng"
    " таблица табл таблиця πίνακας جدول טבלה 表 표",
    "box": "box encadré recuadro kasten riquadro вставка",
    "chart": "chart graph graphique gráfico gráfica grafico grafik diagramm диаграмма",
    "algorithm": "algorithm algorithme algoritmo algorithmus алгоритм 算法",
    "listing": "listing listado листинг",
}
CAPTION_KINDS = {word: kind for kind, words in _CAPTION_WORDS.items() for word in words.split()}
"""By the word that opens a caption, in lower case."""
CAPTION_WORD = rf"(?i:{'|'.join(word for word in CAPTION_KINDS if word != 'exhibit')})\.?"
"""A pattern for those words that never open a heading. An exhibit is as often a part of a filing or contract."""

PAGE_WORD = r"(?:\b(?i:page|pg\.?|pp?\.|seite|p[áa]gina|p[áa]g\.|strona|sida|side|sivu|страница|стр\.?)|第)"
"""A pattern for the word before a page's number."""
OUT_OF = r"\s*(?:/|of|von|de|di|sur|van|av|z|из)\s*\d+"
"""And for the "of 12" after it."""
CONTINUED = r"(?:\b(?i:continue[ds]|cont['’]?d\.?|cont\.|suite|fortsetzung|continuaci[oó]n|продолжение)|[续続])"
"""A pattern for the word that says a table, figure or section goes on from the page before."""

REFERENCES = (
    r"(?i:r[eé]f[eé]rences|referencias|referências|bibliogra(?:phy|phie|f[ií]a)|(?:works|literature) cited"
    r"|reference list|literatur(?:verzeichnis|e|a)?|quellen(?:verzeichnis)?|(?:список )?литератур[аы]|参考文献"
    r"|참고문헌)"
)
"""A pattern for the title of a list of works."""

STOCK_DECK_TITLE = (
    r"(?i:powerpoint[ -](?:presentation|präsentation|presentatie|演示文稿|簡報|プレゼンテーション|프레젠테이션)"
    r"|(?:pr[eé]senta\w+|apresentação|презентация)(?: standard)?(?: d[eio])? powerpoint"
    r"|(?:slide|folie|diapositiv[aeo]|dia|bild|lysbilde|slajd|snímek|slayt|слайд|スライド|幻灯片|投影片|슬라이드) 1"
    r"|no slide title|kein folientitel|aucun titre de diapositive|sin título de diapositiva|ingen lysbildetittel"
    r"|没有幻灯片标题)"
)
"""A pattern for what PowerPoint calls a deck that nobody has named."""

BULLETS = "•◦▪▫■□●○◆◇♦❖►▶▸➢➤➔‣⁃∙·"
"""Signs that start a list item wherever they stand. Dashes and asterisks do so only in company."""

ROMAN_VALUES = {numeral(value, "i"): value for value in range(1, 200)}
"""In lower case. Larger ones, such as "mix" and "cd", are words more often than numbers."""

SYMBOL_FONT = {
    first + index: character
    for first, characters in (
        (0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"),
        (0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"),
        (0xF1, "⟩∫"),
    )
    for index, character in enumerate(characters)
}
"""What the Symbol font draws at each code of Adobe's encoding. Word processors store the codes with 0xF000 added."""

_DINGBATS = {
    "webdings": (
        " 🕷🕸🕲🕶🏆🎖🖇🗨🗩🗰🗱🌶🎗🙾🙼🗕🗖🗗⏴⏵⏶⏷⏪⏩⏮⏭⏸⏹⏺🗚🗳🛠🏗🏘🏙🏚🏜🏭🏛🏠🏖🏝🛣🔍🏔👁👂"
        "🏞🏕🛤🏟🛳🕬🕫🕨🔈🎔🎕🗬🙽🗭🗪🗫⮔✓🚲⬜🛡📦🛱⬛🚑🛈🛩🛰🟈🕴⬤🛥🚔🗘🗙❓🛲🚇🚍⛳⦸⊖🚭🗮⏐🗯🗲\ufffd"
        "🚹🚺🛉🛊🚼👽🏋⛷🏂🏌🏊🏄🏍🏎🚘🗠🛢💰🏷💳👪🗡🗢🗣✯🖄🖅🖃🖆🖹🖺🖻🕵🕰🖽🖾📋🗒🗓🕮📚🗞🗟🗃🗂🖼🎭🎜"
        "🎘🎙🎧💿🎞📷🎟🎬📽📹📾📻🎚🎛📺💻🖥🖦🖧🕹🎮🕻🕼📟🖁🖀🖨🖩🖿🖪🗜🔒🔓🗝📥📤🕳🌣🌤🌥🌦☁🌨🌧🌩🌪🌬🌫"
        "🌜🌡🛋🛏🍽🍸🛎🛍Ⓟ♿🛆🖈🎓🗤🗥🗦🗧🛪🐿🐦🐟🐕🐈🙬🙮🙭🙯🗺🌍🌏🌎🕊"
    ),
    "wingdings": (
        " 🖉✂✁👓🕭🕮🕯🕿✆🖂🖃📪📫📬📭🗀🗁🗎🗏🗐🗄⌛🖮🖰🖲🖳🖴🖫🖬✇✍🖎✌🖏👍👎☜☞☝☟🖐☺😐☹💣🕱🏳"
        "🏱✈☼🌢❄🕆✞🕈✠✡☪☯🕉☸♈♉♊♋♌♍♎♏♐♑♒♓🙰🙵●❍■□🞐❑❒🞟⧫◆❖⬩⌧⮹⌘🏵🏶🙶🙷▯"
        "🄋➀➁➂➃➄➅➆➇➈➉🄌➊➋➌➍➎➏➐➑➒➓🙢🙠🙡🙣🙞🙜🙝🙟∙•⬝⭘🞆🞈🞊🞋🔿▪☐🟁🟅★🟋🟏🟓🟑"
        "⯐⌖⯎⯏⯑✪✰🕐🕑🕒🕓🕔🕕🕖🕗🕘🕙🕚🕛⮰⮱⮲⮳⮴⮵⮶⮷🙪🙫🙕🙔🙗🙖🙐🙑🙒🙓⌫⌦⮘⮚⮙⮛⮈⮊⮉⮋←"
        "→↑↓🡬🡭🡯🡮←→↑↓🡼🡽🡿🡾⇦⇨⇧⇩⬄⇳⬁⬀⬃⬂🢬🢭✗✓☒☑"
    ),
    "wingdings 2": (
        " 🖊🖋🖌🖍✄✀🕾🕽🗅🗆🗇🗈🗉🗊🗋🗌🗍📋🗑🗔🖵🖶🖷🖸🖭🖯🖱🖒🖓🖘🖙🖚🖛👈👉🖜🖝🖞🖟🖠🖡👆👇🖢🖣🖑✗"
        "✓☒☑☒☒⮾⮿🛇⦸🙱🙴🙲🙳‽🙹🙺🙻🙦🙤🙥🙧🙚🙘🙙🙛⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿\ufffd"
        "☉🌕☽☾⸿✝🕇🕜🕝🕞🕟🕠🕡🕢🕣🕤🕥🕦🕧🙨🙩⋅🞄⦁●○🞅🞇🞉⊙⦿🞌🞍◾■☐🞑🞒🞓🞔▣🞕🞖🞗🞘⬩⬥◇"
        "🞚◈🞛🞜🞝🞞⬪⬧◊🞠◖◗⯊⯋⯀⯁⬟⯂⬣⬢⯃⯄🞡🞢🞣🞤🞥🞦🞧🞨🞩🞪🞫🞬🞭🞮🞯🞰🞱🞲🞳🞴🞵🞶🞷🞸🞹🞺"
        "🞻🞼🞽🞾🞿🟀🟂🟄🟆🟉🟊✶🟌🟎🟐🟒✹🟃🟇✯🟍🟔⯌⯍※⁂"
    ),
    "wingdings 3": (
        " ⭠⭢⭡⭣⭦⭧⭩⭨⭰⭲⭱⭳⭶⭸⭻⭽⭤⭥⭪⭬⭫⭭⭍⮠⮡⮢⮣⮤⮥⮦⮧⮐⮑⮒⮓⮀⮃⭾⭿⮄⮆⮅⮇⮏⮍⮎⮌"
        "⭮⭯⎋⌤⌃⌥␣⍽⇪⮸🢠🢡🢢🢣🢤🢥🢦🢧🢨🢩🢪🢫🡐🡒🡑🡓🡔🡕🡗🡖🡘🡙▲▼△▽◀▶◁▷◣◢◤◥🞀🞂🞁\ufffd"
        "🞃⯅⯆⯇⯈⮜⮞⮝⮟🠐🠒🠑🠓🠔🠖🠕🠗🠘🠚🠙🠛🠜🠞🠝🠟🠀🠂🠁🠃🠄🠆🠅🠇🠈🠊🠉🠋🠠🠢🠤🠦🠨🠪🠬🢜🢝🢞🢟"
        "🠮🠰🠲🠴🠶🠸🠺🠹🠻🢘🢚🢙🢛🠼🠾🠽🠿🡀🡂🡁🡃🡄🡆🡅🡇⮨⮩⮪⮫⮬⮭⮮⮯🡠🡢🡡🡣🡤🡥🡧🡦🡰🡲🡱🡳🡴🡵🡷"
        "🡶🢀🢂🢁🢃🢄🢅🢇🢆🢐🢒🢑🢓🢔🢖🢕🢗"
    ),
}
DINGBAT_FONTS = {font: dict(enumerate(characters, 0x20)) for font, characters in _DINGBATS.items()}
"""Unicode's mapping of these fonts, but with the ticks, boxes and arrows that people type and search for."""
