"""Web archives and journal articles."""

from email.message import EmailMessage


def mhtml(path, page, pictures=(), charset="utf-8"):
    message = EmailMessage()
    message["From"] = "<Saved by Blink>"
    message["Subject"] = "Saved"
    message.set_content(page, "html", charset, "quoted-printable", headers=["Content-Location: https://example.org/a/"])
    message.make_related()
    for name, data in dict(pictures).items():
        message.add_related(data, "image", "png", headers=[f"Content-Location: https://example.org/a/{name}"])
    path.write_bytes(message.as_bytes())
    return path


def jats(path, body, meta="", back=""):
    path.write_text(
        '<?xml version="1.0"?><!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "JATS.dtd">'
        '<article xml:lang="en" xmlns:xlink="http://www.w3.org/1999/xlink"><front><article-meta><title-group>'
        f"<article-title>On tides</article-title></title-group>{meta}</article-meta></front>"
        f"<body>{body}</body><back>{back}</back></article>",
        "utf-8",
    )
    return path
