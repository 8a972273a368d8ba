"""Every rule of the scanner carries its own examples, and these tests run them."""

import pkgutil
from importlib import import_module

import pytest

from benchmarks.made_up import fill
from jev_mcp.local import secrets
from jev_mcp.local.secrets import find_secrets
from jev_mcp.local.secrets.shapes import Shape
from jev_mcp.local.secrets.structures import STRUCTURES


def shapes_in(holder):
    if isinstance(holder, Shape):
        yield from shapes_in(holder.parts) if holder.parts else [holder]
    elif isinstance(holder, tuple | dict):
        for item in holder.values() if isinstance(holder, dict) else holder:
            yield from shapes_in(item)


MODULES = [import_module(f"{secrets.__name__}.{found.name}") for found in pkgutil.iter_modules(secrets.__path__)]
SHAPES = list(dict.fromkeys(shape for module in MODULES for shape in shapes_in(tuple(vars(module).values()))))


def values(text):
    return [text[secret.start : secret.end] for secret in find_secrets(text)]


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.about)
def test_a_shape_fits_its_examples_and_not_its_near_misses(shape):
    assert shape.examples
    assert [example for example in shape.examples if not shape.fits(fill(example).output)] == []
    assert [example for example in shape.unlike if shape.fits(fill(example).output)] == []


@pytest.mark.parametrize("rule", STRUCTURES, ids=lambda rule: rule.about)
def test_a_rule_finds_just_what_its_examples_mark(rule):
    assert rule.examples
    for sample in map(fill, (*rule.examples, *rule.unlike)):
        assert values(sample.output) == sample.secrets, sample.output
