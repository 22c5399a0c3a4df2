"""The parts of a value by which blocking finds similar ones. `~` and `@` keep a part from matching a whole value."""

from string import ascii_lowercase

from cat.link.records.values import names, normal, variants


def words_and_sounds(name: str) -> list[str]:
    return [term for word in name.split() for term in (word, "~" + names.sound(word))]


def words(text: str) -> list[str]:
    return text.split()


def words_and_codes(title: str) -> list[str]:
    """Shops add their own letters to a model's code, for its colour or its country."""
    return title.split() + [code.rstrip(ascii_lowercase) + "~" for code in variants.model_codes(title).split()]


def ends(text: str) -> list[str]:
    """One typo leaves one of these as it was."""
    return [text[:4] + "~", "~" + text[-4:]] if len(text) > 4 else []


def halves(text: str) -> list[str]:
    return [text[: len(text) // 2] + "~", "~" + text[len(text) // 2 :]]


def mailbox_and_domain(address: str) -> list[str]:
    return [normal.mailbox(address) + "@", "@" + normal.domain(address)]
