import pytest

from jev_mcp.local.payloads import shorten_data


@pytest.mark.parametrize(
    "template",
    [
        "cat > notes.md <<'EOF'\n{}\nEOF",
        "mkdir -p docs && cat <<EOF | tee docs/a.md\n{}\nEOF\ngit add docs",
        "echo '{}' >> notes.md",
        'npm test && git commit -m "{}" && git push',
        "git commit --message='{}'",
        "gh pr create --body \"$(cat <<'EOF'\n{}\nEOF\n)\"",
        "cat > notes.md <<'EOF'\n{}\nEOF\nnpm test",
        "cat > src/cart.py <<'EOF'\n{}\nEOF\npytest -k 'cart_total'",
    ],
)
def test_pure_data_is_cut(template):
    assert shorten_data(template.format("some prose"), lambda piece: "CUT") == template.format("CUT")


@pytest.mark.parametrize(
    "command",
    [
        "python - <<'EOF'\nprint(1)\nEOF",
        "psql -c 'select 1'",
        "cat <<'EOF' | sh\nls\nEOF",
        "echo 'ls' | tee log | ssh box",
        "echo 'ls' > >(sh)",
        "eval \"$(cat <<'EOF'\nls\nEOF\n)\"",
        "cat > go.sh <<'EOF'\nls\nEOF\nsh go.sh",
        "cat > go.txt <<'EOF'\nls\nEOF\nsh go.txt",
        "cat > job.py <<'EOF'\nls\nEOF\npython -m job",
        "cat > a.sql <<'EOF'\nls\nEOF\npsql --file=a.sql",
        "cat > a.sql <<'EOF'\nls\nEOF\npsql -f ?.sql",
        "cat > a.sh <<'EOF'\nls\nEOF\nsh $script",
        "cat > Makefile <<'EOF'\nall: ; ls\nEOF\nmake",
        "cat > notes.md <<EOF\n$(make)\nEOF",
        'git commit -m "a $(make) b"',
        "unknown-tool 'some prose'",
        "echo 'unclosed",
    ],
)
def test_what_might_run_stays_whole(command):
    assert shorten_data(command, lambda piece: "CUT") == command
