"""Find credentials in text, and mask them."""

from .document import Document
from .masker import Masker, fingerprint, renumbered
from .scanner import find_secrets
from .text import Secret
from .traces import Trace

__all__ = ["Document", "Masker", "Secret", "Trace", "find_secrets", "fingerprint", "renumbered"]
