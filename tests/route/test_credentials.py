"""The goal, the page and the steps are masked as one document."""

import pytest

from tests.support import sent

pytestmark = pytest.mark.anyio

USERS = """- table [ref=e2]:
  - rowgroup [ref=e3]:
    - row "User Password" [ref=e4]:
      - columnheader "User" [ref=e5]
      - columnheader "Password" [ref=e6]
      - columnheader [ref=e7]
  - rowgroup [ref=e8]:
    - row "ada {0} Edit" [ref=e9]:
      - cell "ada" [ref=e10]
      - cell "{0}" [ref=e11]
      - cell "Edit" [ref=e12]:
        - button "Edit" [ref=e13]
    - row "bob Edit" [ref=e14]:
      - cell "bob" [ref=e15]
      - cell [ref=e16]
      - cell "Edit" [ref=e17]:
        - button "Edit" [ref=e18]
"""
DETAILS = """- heading "Made {0}" [ref=e2]
- table [ref=e3]:
  - row [ref=e4]:
    - rowheader "Password" [ref=e5]
    - cell "{0} Copy" [ref=e6]:
      - code [ref=e7]: {0}
      - button "Copy" [ref=e8]
"""
TERMS = '- heading "Made {0}" [ref=e2]\n- term [ref=e3]: "Password:"\n- definition [ref=e4]: {0}'


@pytest.mark.parametrize("password", ["vK7q2Lm9xT4wZp", "harbor42", "winter"])
@pytest.mark.parametrize(
    ("goal", "page"),
    [
        ("Sign in. PASSWORD={0}", '- heading "Welcome {0}" [ref=e2]\n- link "{0} again" [ref=e3]'),
        ("Edit the user who has {0}", USERS),
        ("Copy it", DETAILS),
        ("Copy it", TERMS),
        ("Sign in as ada with {0}", '- textbox "Password" [ref=e2]: {0}\n- button "Next" [ref=e3]'),
    ],
)
async def test_what_one_part_gives_away_is_masked_in_all(route, fake, goal, page, password):
    await route(goal=goal.format(password), snapshot=page.format(password))
    assert password not in sent(fake) and "[masked:password#1]" in sent(fake)


async def test_the_other_columns_still_tell_the_rows_apart(route):
    await route(snapshot=USERS.format("harbor42"))
    assert ["ada" in label for label in route.options.values()] == [True, False]


async def test_a_page_that_cannot_be_masked_in_time_is_not_sent(route, fake, monkeypatch):
    monkeypatch.setattr("jev_mcp.local.secrets.clock.SECONDS", -1)
    result = await route(goal="Sign in. PASSWORD=Harbor42x", snapshot=USERS.format("harbor42"))
    assert (result["action"], result["reason"]) == ("defer", "The page could not be masked in time.")
    assert not fake.requests


@pytest.mark.parametrize("heading", ["Contraseña", "Mot de passe", "Пароль", "密码"])
async def test_a_password_column_is_known_in_other_languages(route, fake, heading):
    await route(snapshot=USERS.replace("Password", heading).format("harbor42"))
    assert "harbor42" not in sent(fake) and "[masked:password#1]" in sent(fake)
