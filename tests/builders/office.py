"""Office packages from XML fragments, and changes to packages that other writers made."""

import io
import zipfile

from PIL import Image

OOXML = "http://schemas.openxmlformats.org"
OOXML_NAMESPACES = " ".join(
    f'xmlns:{prefix}="{address}"'
    for prefix, address in {
        "w": f"{OOXML}/wordprocessingml/2006/main",
        "p": f"{OOXML}/presentationml/2006/main",
        "a": f"{OOXML}/drawingml/2006/main",
        "wp": f"{OOXML}/drawingml/2006/wordprocessingDrawing",
        "dgm": f"{OOXML}/drawingml/2006/diagram",
        "r": f"{OOXML}/officeDocument/2006/relationships",
        "m": f"{OOXML}/officeDocument/2006/math",
        "mc": f"{OOXML}/markup-compatibility/2006",
        "a14": "http://schemas.microsoft.com/office/drawing/2010/main",
        "wps": "http://schemas.microsoft.com/office/word/2010/wordprocessingShape",
        "v": "urn:schemas-microsoft-com:vml",
        "o": "urn:schemas-microsoft-com:office:office",
    }.items()
)
ODF_NAMESPACES = 'xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:dc="http://purl.org/dc/elements/1.1/" ' + " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in (
        {name: name for name in ("office", "text", "table", "style", "presentation", "chart")}
        | {"draw": "drawing", "svg": "svg-compatible"}
    ).items()
)


def png(colour="red"):
    data = io.BytesIO()
    Image.new("RGB", (8, 8), colour).save(data, "PNG")
    return data.getvalue()


def write_package(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        for name, data in members.items():
            package.writestr(name, data, zipfile.ZIP_STORED if name == "mimetype" else None)
    return path


def members_of(path):
    with zipfile.ZipFile(path) as package:
        return {name: package.read(name) for name in package.namelist()}


def patch(path, member, old, new):
    members = members_of(path)
    assert old.encode() in members[member]
    return write_package(path, members | {member: members[member].replace(old.encode(), new.encode())})


def put(path, member, data):
    return write_package(path, members_of(path) | {member: data})


def relationship(identifier, kind, target):
    mode = ' TargetMode="External"' if ":" in target else ""
    address = f"{OOXML}/officeDocument/2006/relationships/{kind}"
    return f'<Relationship Id="{identifier}" Type="{address}" Target="{target}"{mode}/>'


def _relationships(entries):
    return f'<Relationships xmlns="{OOXML}/package/2006/relationships">{"".join(entries)}</Relationships>'


def docx(path, body, links=(), **parts):
    """`parts` are the contents of styles, numbering, footnotes and so on; each one's name is also its r:id."""
    content_type = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    links = [*links, *(relationship(kind, kind, f"{kind}.xml") for kind in parts)]
    members = {
        "[Content_Types].xml": f'<Types xmlns="{OOXML}/package/2006/content-types">'
        f'<Override PartName="/word/document.xml" ContentType="{content_type}"/></Types>',
        "_rels/.rels": _relationships([relationship("main", "officeDocument", "word/document.xml")]),
        "word/document.xml": f"<w:document {OOXML_NAMESPACES}><w:body>{body}</w:body></w:document>",
        "word/_rels/document.xml.rels": _relationships(links),
    }
    members |= {f"word/{kind}.xml": f"<w:{kind} {OOXML_NAMESPACES}>{xml}</w:{kind}>" for kind, xml in parts.items()}
    return write_package(path, members)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, style="", properties=""):
    styled = f'<w:pStyle w:val="{style}"/>' if style else ""
    return f"<w:p><w:pPr>{styled}{properties}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def odf_content(kind, body, automatic=""):
    return (
        f"<office:document-content {ODF_NAMESPACES}><office:automatic-styles>{automatic}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"
    )


def odf(path, kind, body, automatic="", styles="", masters=""):
    return write_package(
        path,
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": odf_content(kind, body, automatic),
            "styles.xml": f"<office:document-styles {ODF_NAMESPACES}><office:styles>{styles}</office:styles>"
            f"<office:master-styles>{masters}</office:master-styles></office:document-styles>",
        },
    )


def epub(path, chapters, contents=""):
    """`chapters` maps file names to bodies, in reading order; `contents` holds the NCX's navPoints."""
    items = "".join(f'<item id="{name}" href="{name}" media-type="application/xhtml+xml"/>' for name in chapters)
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>',
        "OPS/book.opf": '<package xmlns:dc="http://purl.org/dc/elements/1.1/"><metadata><dc:title>A Book</dc:title>'
        f"<dc:language>fr</dc:language></metadata><manifest>{items}"
        f'<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/></manifest>'
        f"<spine>{spine}</spine></package>",
        "OPS/toc.ncx": f"<ncx><navMap>{contents}</navMap></ncx>",
    }
    for name, body in sorted(chapters.items()):
        members[f"OPS/{name}"] = (
            f'<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>{body}</body></html>'
        )
    return write_package(path, members)


def outline(reading):
    return [(section.level, section.title, section.text) for section in reading.sections]
