"""The shell parser, held against tree-sitter-bash."""

import pytest
import tree_sitter
import tree_sitter_bash
from hypothesis import given
from hypothesis import strategies as st

from tests.local.judging import examples, judge, outcome

GRAMMAR = tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))
FRAMES = [
    "{}",
    "ls; {}",
    "ls && {} | wc -l",
    "({})",
    "{{ {}; }}",
    'echo "a $({}) b"',
    "x=$({})",
    "diff <({}) a",
    "if {}; then ls; fi",
    "while ls; do {}; done",
    "for x in $({}); do ls; done",
    "case a in a) {};; esac",
    "echo '{}'",
    "ls # {}\nls",
    "cat <<'END'\n{}\nEND\nls",
]


def programs(node):
    if node.type == "command_name":
        yield node.text.decode()
    for child in node.children:
        yield from programs(child)


@given(st.lists(st.sampled_from(FRAMES[:12]), max_size=4), st.sampled_from(FRAMES))
def test_a_command_is_found_exactly_where_the_grammar_finds_one(outer, inner):
    text = inner.format("shred keep.txt")
    for frame in outer:
        text = frame.format(text)
    assert bool(judge(text).findings) == ("shred" in programs(GRAMMAR.parse(text.encode()).root_node))


def test_no_proof_rests_on_text_in_which_the_grammar_sees_a_program_that_writes():
    seen = {program for text in examples("harmless") for program in programs(GRAMMAR.parse(text.encode()).root_node)}
    assert "git" in seen and not seen & {"rm", "mv", "cp", "dd", "curl", "touch", "mkdir", "chmod"}


@pytest.mark.parametrize(
    "frame",
    [
        "ls | cat | cat\n{} 2>&1",
        "ls\n\\{}",
        "cat <<END\n`{}`\nEND",
        "cat <<END\n  $({})\nEND",
        'cat <<E"N"D\ntext\nEND\n{}\nE"N"D',
        "echo ${{x:-`{}`}}",
        "echo ${{x#$({})}}",
        "echo `ls` `{}`",
        "echo a\\\n#; {}",
        "echo \\ #; {}",
        "echo ==\n{}",
    ],
)
def test_commands_that_the_grammar_loses_without_an_error_are_found(frame):
    """This is why the parser is our own: each of these would have been a false proof."""
    assert outcome(judge(frame.format("rm -rf ~"))) == "block"
