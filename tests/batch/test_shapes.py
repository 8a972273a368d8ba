"""A table that no flag names a column of: every row is kept, or the doubt is stated."""

import zipfile

import pytest

from tests.batch.support import rows, states, table
from tests.support import write

RECORDS = [{"name": "ada", "text": "It hangs"}, {"name": "bob", "text": "Charged twice"}]
TABLE = "name,text\nada,It hangs\nbob,Charged twice\n"


@pytest.mark.parametrize(
    "cells",
    [
        ["ls", "rm -rf ~", "cat a | wc -l", "pwd"],
        ["cd a; ls", "pwd", "id"],
        ["ls", "a|b"],
        ['"one, two"', '"three, four"', '"five, six"'],
        ["ls", "command", "pwd"],
    ],
)
def test_one_column_keeps_every_row(batch, fake, project, cells):
    ran = batch(write(project / "in.csv", "\n".join(["command", *cells])), "-j", 1)
    assert (ran.code, states(fake)) == (0, [cell.strip('"') for cell in cells])


def test_a_bare_comma_in_one_column_fails_that_row_alone(batch, project):
    ran = batch(write(project / "in.csv", "command\nls\necho a, b\npwd\n"))
    assert (ran.code, ["error" in row for row in rows(ran.out)]) == (6, [False, True, False])


@pytest.mark.parametrize(
    "saved",
    [
        TABLE,
        TABLE.replace(",", ", "),
        "Tickets\n\n" + TABLE,
        "Tickets,\nMarch,\n" + TABLE,
        "# Exported: 2027-03-01\n# Source: desk\n" + TABLE,
        "sep=;\n" + TABLE.replace(",", ";"),
        "Tickets\nid,name,text\n1,ada,It hangs\n2,bob,Charged twice\n",
    ],
)
def test_a_title_that_is_plainly_one_is_passed_over(batch, fake, project, saved):
    assert (batch(write(project / "in.csv", saved), "-j", 1).code, states(fake)) == (0, RECORDS)


@pytest.mark.parametrize(
    ("saved", "column", "count"),
    [
        ("Tickets, March 2027\nid,text\n1,It hangs\n2,Charged twice\n", "text", 2),
        ("Tickets,March\nid,text\n1,It hangs\n2,Charged twice\n", "text", 2),
        ("Tickets,March\nsubject,text\nSlow,It hangs\nBill,Charged twice\n", "text", 2),
        ("Tickets;March\n" + TABLE, "text", 2),
        ("Tickets,March\nname,text,day\nada,It hangs,Monday\nbob,Charged twice,Friday\n", "text", 2),
        ("Tickets,March\ntext,day\nIt hangs,2027-03-01\nCharged twice,2027-03-02\n", "text", 2),
        ("Tickets, March 2027\n" + TABLE, "text", 2),
        ("Tickets, March\n" + TABLE.replace(",", ";"), "text", 2),
        ("Tickets\n" + TABLE, "text", 2),
        ("command\nls | wc\nps | head\n", "command", 2),
        ("command\nwhoami; id\ncd a; ls\ncd b; pwd\n", "command", 3),
        ("Sales, by year\nCountry,2026,2027\nPeru,1,2\n", "country", 1),
    ],
)
def test_a_doubtful_header_is_refused_until_a_column_is_named(batch, fake, project, saved, column, count):
    refused = batch(path := write(project / "in.csv", saved))
    assert (refused.code, refused.out, states(fake)) == (2, "", [])
    assert "line 1 may be the header, or a title above a header on line 2" in refused.err
    assert len(rows(batch(path, "--state", column).out)) == len(states(fake)) == count


def test_an_empty_row_in_one_column_makes_no_title_of_the_rows_above(batch, project):
    path = write(project / "in.csv", "command\nls\n\ncat a | wc\nps | head\n")
    assert (batch(path).code, len(rows(batch(path, "--state", "command").out))) == (2, 3)


@pytest.mark.parametrize(
    ("saved", "first", "count"),
    [
        (",text\n0,It hangs\n1,Slow\n", {"column 1": "0", "text": "It hangs"}, 2),
        ('"","x"\n"1","It hangs"\n"2","Slow"\n', {"column 1": "1", "x": "It hangs"}, 2),
        ("name,age\nann,NA\nbob,36\ncy,41\n", {"name": "ann", "age": "NA"}, 3),
        ("name,tags\nann,a;b;c\nbob,d;e;f\n", {"name": "ann", "tags": "a;b;c"}, 2),
        ("Full name,State\nAnn Lee,ID\nBob Ray,WA\n", {"Full name": "Ann Lee", "State": "ID"}, 2),
        ('"Name, full",City\nAda,London\nAlan,Leeds\n', {"Name, full": "Ada", "City": "London"}, 2),
        ('A b,C\nd,"x\na;b;c\nd;e;f\ng;h;i"\ne,y\n', {"A b": "d", "C": "x\na;b;c\nd;e;f\ng;h;i"}, 2),
        ('"Short\ntitle",Body\nA,x\nB,y\n', {"Short\ntitle": "A", "Body": "x"}, 2),
        ("Sales,,\nBy,Ann,\nCountry,2026,2027\nPeru,1,2\n", {"Country": "Peru", "2026": "1", "2027": "2"}, 1),
        ("Survey,\nName,Did you like the tea?\nAda,Well\n", {"Name": "Ada", "Did you like the tea?": "Well"}, 1),
    ],
)
def test_an_ordinary_table_is_not_refused(batch, fake, project, saved, first, count):
    ran = batch(write(project / "in.csv", saved), "-j", 1)
    assert (ran.code, states(fake)[0], len(states(fake))) == (0, first, count)


@pytest.mark.parametrize(
    ("saved", "doubts"),
    [
        ("Tickets,March\nKunde,Anliegen\nada,It hangs\nbob,Charged twice\n", 1),
        ("Report,Status\n\nWho wrote in (if known),Q1: the trouble\nada,It hangs\n", 1),
        (TABLE, 0),
        ("Kunde,Alter\nada,36\nbob,41\n", 0),
        ("Kunde,Ort\nada,Bern\nbob,Bern\n", 0),
    ],
)
def test_a_header_that_may_be_a_title_is_used_and_mentioned(batch, project, saved, doubts):
    ran = batch(write(project / "in.csv", saved))
    assert (ran.code, ran.err.count("Line 1 is read as the header. If it is a title")) == (0, doubts)


def test_a_workbook_is_named_as_one(batch, project):
    with zipfile.ZipFile(project / "in.xlsx", "w") as workbook:
        workbook.writestr("xl/workbook.xml", "<workbook/>")
    for ran in batch("in.xlsx", "--state", "text"), batch("--out", "out.xlsx", stdin="a\n"):
        assert (ran.code, "Excel workbook" in ran.err) == (2, True)


def test_a_table_shows_which_record_was_cut(batch):
    ran = batch("--output-format", "csv", stdin="short\n" + "word " * 20_000)
    short, long = (row["elided_chars"] for row in table(ran.out))
    assert (short, 30_000 < int(long) < 40_000, "1 too long for Jev" in ran.err) == ("", True, True)
