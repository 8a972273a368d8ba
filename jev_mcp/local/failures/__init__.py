"""Tell from a command's output whether it failed, and how."""

from .classifier import classify_failure

__all__ = ["classify_failure"]
