"""Licence identifiers."""

import re
from difflib import get_close_matches

from cat.errors import CatError

RESERVED = "LicenseRef-All-Rights-Reserved"
PUBLIC_DOMAIN = "LicenseRef-Public-Domain"
COMMON = (
    *("CC-BY-4.0", "CC-BY-SA-4.0", "CC-BY-NC-4.0", "CC0-1.0", "MIT", "Apache-2.0", PUBLIC_DOMAIN, RESERVED),
    *("CC-BY-NC-SA-4.0", "CC-BY-ND-4.0", "CC-BY-NC-ND-4.0", "CC-BY-3.0", "CC-BY-SA-3.0", "CC-BY-NC-SA-3.0-IGO"),
    *("OGL-UK-3.0", "GFDL-1.3-or-later", "BSD-3-Clause", "GPL-3.0-or-later", "ODbL-1.0"),
)
_IN_WORDS = {"all rights reserved": RESERVED, "public domain": PUBLIC_DOMAIN, "proprietary": "LicenseRef-Proprietary"}


def spelt(text: str) -> str | None:
    """As SPDX spells it, whatever the letter case and with "CC BY 4.0" for CC-BY-4.0; None if it is no licence."""
    from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

    words = " ".join(text.split())
    for attempt in (_IN_WORDS.get(re.sub("[_-]", " ", words.lower()), words), words.replace(" ", "-")):
        try:
            return str(canonicalize_license_expression(attempt))
        except InvalidLicenseExpression:
            continue
    return None


def checked(text: str) -> str:
    if identifier := spelt(text):
        return identifier
    by_case = {name.lower(): name for name in COMMON}
    hint = "".join(f" (did you mean {by_case[near]}?)" for near in get_close_matches(text.lower(), by_case, 1))
    raise CatError(
        f"{text!r} is not an SPDX licence{hint}; give one from spdx.org/licenses, such as CC-BY-4.0, "
        "or LicenseRef-NAME for one that is not listed"
    )
