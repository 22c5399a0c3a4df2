"""The parts of a value by which blocking finds similar ones. `~` and `@` keep a part from matching a whole value."""

from cat.link.records.values import names, normal


def words_and_sounds(name: str) -> list[str]:
    return [term for word in name.split() for term in (word, "~" + names.sound(word))]


def words(text: str) -> list[str]:
    return text.split()


def ends(text: str) -> list[str]:
    """One typo leaves one of these as it was."""
    return [text[:4] + "~", "~" + text[-4:]] if len(text) > 4 else []


def halves(text: str) -> list[str]:
    return [text[: len(text) // 2] + "~", "~" + text[len(text) // 2 :]]


def mailbox_and_domain(address: str) -> list[str]:
    return [normal.mailbox(address) + "@", "@" + normal.domain(address)]
