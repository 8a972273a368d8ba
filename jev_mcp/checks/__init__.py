"""The decisions, each written once. A check returns its result, or the requests that it needs answered first."""
