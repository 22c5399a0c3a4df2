"""Word and PowerPoint 97 files, laid out as [MS-DOC] and [MS-PPT] describe."""

from itertools import accumulate
from struct import pack

from tests.builders.compound import compound

RAISED, HIDDEN, DELETED = pack("<HB", 0x2A48, 1), pack("<HB", 0x083C, 1), pack("<HB", 0x0800, 1)
SYMBOL_FONT = pack("<HH", 0x4A4F, 1)
IN_TABLE = pack("<HB", 0x2416, 1)
NUMBERED = pack("<HH", 0x460B, 1)


def wide(text):
    return text.encode("utf-16-le")


def paragraph(*runs, style=0, properties=b"", end="\r"):
    """A run is text, or text and its properties. Styles 1 and 2 are headings."""
    return [(run, b"") if isinstance(run, str) else run for run in (*runs, end)], pack("<H", style) + properties


def row(cells, edges):
    definition = pack(f"<B{len(edges)}h", len(cells), *edges)
    closing = IN_TABLE + pack("<HB", 0x2417, 1) + pack("<HH", 0xD608, len(definition) + 1) + definition
    return [
        *(paragraph(cell, properties=IN_TABLE, end="\7") for cell in cells),
        paragraph(properties=closing, end="\7"),
    ]


def doc(path, body, footnotes=(), flags=0):
    """Each \\2 in the body refers to the next of `footnotes`."""
    paragraphs = [*body, *(paragraph("\2 " + note) for note in footnotes)]
    texts = [wide("".join(text for text, _ in runs)) for runs, _ in paragraphs]
    text, length = b"".join(texts), len(b"".join(texts[: len(body)])) // 2
    main = bytearray(1024) + text + bytes(-len(text) % 512)

    def pages(stretches, is_paragraph):
        """One page of properties for each stretch."""
        edges, first = list(accumulate((size for size, _ in stretches), initial=1024)), len(main) // 512
        for (_, properties), start, end in zip(stretches, edges, edges[1:], strict=False):
            size = pack("BB", 0, (len(properties) + 1) // 2) if is_paragraph else pack("B", len(properties))
            main.extend((pack("<IIB", start, end, 16).ljust(32, b"\0") + size + properties).ljust(511, b"\0") + b"\1")
        return numbers(*edges, *range(first, first + len(stretches)))

    marks = [at for at in range(length) if text[2 * at : 2 * at + 2] == b"\2\0"]
    notes = list(accumulate((len(note) // 2 for note in texts[len(body) :]), initial=0))
    names = ["Standard", "Überschrift 1", "Überschrift 2"]
    styles = [
        pack("<HH6xH", n, 0xFFF1, len(name)) + wide(name + "\0") + pack("<3H", 2, n, 0) for n, name in enumerate(names)
    ]
    level = pack("<IB23xH", 3, 0, 6) + wide("Art. \0")
    tables = {
        1: pack("<3H", 4, len(styles), 10) + b"".join(pack("<H", len(style)) + style for style in styles),
        2: numbers(*marks, length) + b"\1\0" * len(marks),
        3: numbers(*notes, notes[-1]),
        12: pages([(len(wide(text)), properties) for runs, _ in paragraphs for text, properties in runs], False),
        13: pages([(len(text), properties) for text, (_, properties) in zip(texts, paragraphs, strict=True)], True),
        15: numbers(2) + b"".join(pack("B39x20s", 59, wide(font)) for font in ("Arial", "Symbol")),
        33: b"\2" + numbers(16, 0, len(text) // 2) + pack("<HIH", 0, 1024, 0),
        74: numbers(1, 77, 0, 0, 0, 0),
        73: pack("<HI22xH", 1, 77, 1),
    }
    main[:12] = pack("<HH6xH", 0xA5EC, 0xC1, flags)
    main[0x4C:0x54] = numbers(length, notes[-1])
    for (index, table), start in zip(tables.items(), accumulate(map(len, tables.values()), initial=0), strict=False):
        main[0x9A + 8 * index : 0xA2 + 8 * index] = numbers(start, len(table))
    return compound(path, {"WordDocument": bytes(main), "0Table": b"".join(tables.values()) + level})


def numbers(*values):
    return pack(f"<{len(values)}I", *values)


def atom(kind, data, instance=0):
    return pack("<HHI", instance << 4, kind, len(data)) + data


def container(kind, *records, instance=0):
    return pack("<HHI", instance << 4 | 0xF, kind, len(b"".join(records))) + b"".join(records)


def text_shape(kind, text, top=0, raised_from=None):
    """`kind` is 0 for a title, 1 for a body, 2 for notes and 4 for any other."""
    records = [atom(0xF9F, numbers(kind)), atom(0xFA0, wide(text))]
    if raised_from is not None:
        runs = numbers(raised_from, 0, len(text) + 1 - raised_from, 0x80000) + pack("<h", 30)
        records.append(atom(0xFA1, pack("<IHI", len(text) + 1, 0, 0) + runs))
    return container(0xF004, atom(0xF010, pack("<4h", top, 0, 5000, top + 400)), container(0xF00D, *records))


def table_shape(rows):
    cells = (
        container(
            0xF004,
            atom(0xF00F, numbers(100 * x, 100 * y, 100 * x + 100, 100 * y + 100)),
            container(0xF00D, atom(0xF9F, numbers(4)), atom(0xFA0, wide(text))),
        )
        for y, cells in enumerate(rows)
        for x, text in enumerate(cells)
    )
    return container(0xF003, container(0xF004, atom(0xF122, pack("<HI", 0x39F, 1), 1)), *reversed(list(cells)))


def ppt(path, slides, notes=None, superseded=None):
    """`notes` are by slide index. `superseded` is the first slide as an earlier save left it."""

    def drawing(shapes):
        return container(0x40C, container(0xF002, container(0xF003, container(0xF004), *shapes)))

    def slide(index, shapes):
        return container(0x3EE, atom(0x3EF, numbers(0, 0, 0, 0, 500 + index, 0)), drawing(shapes))

    def listing(instance, first, ids):
        return container(
            0xFF0, *(atom(0x3F3, numbers(first + n, 0, 0, key, 0)) for n, key in enumerate(ids)), instance=instance
        )

    notes, french = notes or {}, container(0x3F2, atom(0xFA9, pack("<IH", 2, 0x40C)))
    lists = listing(0, 2, range(256, 256 + len(slides))), listing(2, 2 + len(slides), [500 + index for index in notes])
    pages = [
        container(0x3E8, atom(0x3E9, numbers(5760, 4320)), french, *lists),
        *map(slide, range(len(slides)), slides),
    ]
    pages += [container(0x3F0, drawing([text_shape(2, text)])) for text in notes.values()]
    saves = [(1, [pages[0], slide(0, superseded), *pages[2:]]), (2, pages[1:2])] if superseded else [(1, pages)]
    data, edit = b"", 0
    for first, records in saves:
        *offsets, directory = accumulate(map(len, records), initial=len(data))
        data += b"".join(records) + atom(0x1772, numbers(len(records) << 20 | first, *offsets))
        data, edit = data + atom(0xFF5, numbers(0, 0, edit, directory, 1, 0, 0)), len(data)
    return compound(path, {"PowerPoint Document": data, "Current User": atom(0xFF6, numbers(20, 0xE391C05F, edit))})
