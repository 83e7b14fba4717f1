import re
import shlex

from hypothesis import given
from hypothesis import strategies as st

from llpverify.claims.suite import PAPER
from llpverify.engine.replay import command, parse_case
from llpverify.engine.settings import Settings

TEXT = st.text("ab '\"\\$`%!^&|η\n")
VALUES = TEXT | st.booleans() | st.none() | st.lists(st.floats(allow_nan=False))


@given(st.dictionaries(TEXT, VALUES))
def test_any_case_survives_sh_cmd_and_powershell(case):
    line = command("toy", Settings(suite=PAPER), case)
    quoted = re.fullmatch(r'llpverify verify toy --replay "([^"$`%!\n]*\})"', line)
    assert shlex.split(line)[-1] == quoted[1]
    assert parse_case(quoted[1]) == case


def test_plain_json_is_read_too():
    assert parse_case('{"name": "it\'s"}') == {"name": "it's"}


def test_the_line_has_every_setting():
    settings = Settings("full", 3, "my code.py", "ordinary", "pooled", "lemmas", suite=PAPER)
    assert command("toy", settings, {"q": 2}) == (
        "llpverify verify toy --replay \"{'q': 2}\" --level full --seed 3 "
        '--implementation "my code.py" --range ordinary --as-good-as pooled --claims lemmas'
    )
