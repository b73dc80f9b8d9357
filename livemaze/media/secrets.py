"""Keeping a stream's password out of everything that is shown or saved."""

import re


def without_secrets(url: str) -> str:
    """`url` without its user, password and settings. Passwords come unescaped, so no parser will do."""
    scheme, rest = re.findall(r"^(\w+://)?(.*)", url, re.DOTALL)[0]
    before, _, address = rest.rpartition("@")
    if re.search(r"[/?].*=", before):  # the @ may be inside a setting, so what follows may be secret too
        return f"{scheme}..."
    # Cameras take passwords in the query, and some in the path: /user=admin_password=1234.
    return scheme + re.split(r"[?#]|[^/?#]*=", address)[0]
