"""Find credentials in text, and mask them."""

from .masker import Masker, fingerprint
from .scanner import find_secrets
from .text import Secret

__all__ = ["Masker", "Secret", "find_secrets", "fingerprint"]
