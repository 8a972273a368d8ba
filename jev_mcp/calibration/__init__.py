"""Measuring a policy on labelled records."""
