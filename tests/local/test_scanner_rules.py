"""Every rule of the scanner carries its own examples, and these tests run them."""

import pkgutil
from importlib import import_module

import pytest

from jev_mcp.local import secrets
from jev_mcp.local.secrets import Masker, find_secrets, prefixed
from jev_mcp.local.secrets.formats import FORMATS
from jev_mcp.local.secrets.positions import POSITIONS
from jev_mcp.local.secrets.shapes import Shape
from jev_mcp.local.secrets.structures import STRUCTURES
from tests.made_up import fill


def shapes_in(holder):
    if isinstance(holder, Shape):
        yield from shapes_in(holder.parts) if holder.parts else [holder]
    elif isinstance(holder, tuple | list | dict):
        for item in holder.values() if isinstance(holder, dict) else holder:
            yield from shapes_in(item)


MODULES = [import_module(found.name) for found in pkgutil.walk_packages(secrets.__path__, f"{secrets.__name__}.")]
SHAPES = list(dict.fromkeys(shape for module in MODULES for shape in shapes_in(tuple(vars(module).values()))))


def values(text):
    return [text[secret.start : secret.end] for secret in find_secrets(text)]


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.about)
def test_a_shape_fits_its_examples_and_not_its_near_misses(shape):
    assert shape.examples
    assert [example for example in shape.examples if not shape.fits(fill(example).output)] == []
    assert [example for example in shape.unlike if shape.fits(fill(example).output)] == []


@pytest.mark.parametrize("rule", [*STRUCTURES, *POSITIONS], ids=lambda rule: rule.about)
def test_a_rule_finds_just_what_its_examples_mark(rule):
    assert rule.examples
    for sample in map(fill, (*rule.examples, *rule.unlike)):
        assert values(sample.output) == sample.secrets, sample.output


@pytest.mark.parametrize("example", [*prefixed.EXAMPLES, *prefixed.UNLIKE])
def test_an_unlisted_token_is_known_by_its_prefix_and_body(example):
    for sample in (fill(example, seed) for seed in range(5)):
        assert values(sample.output) == sample.secrets


@pytest.mark.parametrize("row", FORMATS, ids=lambda row: row.about)
def test_a_format_finds_its_example_after_each_prefix(row):
    for prefix in row.prefixes.split():
        token = fill(prefix + row.example).output
        assert find_secrets(f"saw {token} here") == [(row.kind, 4, 4 + len(token), True)]
        assert find_secrets(Masker().text(f"password={token}")) == []
