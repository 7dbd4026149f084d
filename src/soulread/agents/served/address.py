"""`MODEL@URL`, the way to name a served model."""

import re
from typing import NamedTuple

from soulread.core.errors import SoulreadError

EXAMPLE = "Qwen/Qwen2.5-3B-Instruct@http://127.0.0.1:8000/v1"
_ADDRESS = re.compile(r"(?:(.*?)@)??(https?://.*)", re.IGNORECASE | re.DOTALL)


class Address(NamedTuple):
    model: str
    url: str

    @property
    def name(self) -> str:
        """Without the URL's query, which may hold a secret."""
        return f"{self.model}@{re.split('[?#]', self.url)[0]}"

    @property
    def host(self) -> str:
        """With its port."""
        return re.split("[/?#]", self.url)[2].lower()


def is_served(agent: object) -> bool:
    return isinstance(agent, str) and bool(_ADDRESS.fullmatch(agent.strip()))


def address_of(agent: str) -> Address:
    match = _ADDRESS.fullmatch(agent.strip())
    if not (match and match[1]):
        raise SoulreadError(f"Give the server's name for the model before its URL, as in {EXAMPLE}.")
    address = Address(*match.groups())
    if "@" in address.host:
        raise SoulreadError("A URL may hold no user or password. Put the key in SOULREAD_API_KEY.")
    return address
