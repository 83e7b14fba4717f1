import re

import pytest

from llpverify.spreadsheet import GUARDED, guarded


@pytest.mark.parametrize("text", ["=1+1", "+SUM(A1)", "-2+3", "@x", "\t=1", "--1+A1", "-e1"])
def test_a_formula_gets_an_apostrophe_that_a_reader_can_take_off(text):
    assert guarded([text, "word"]) == ["'" + text, "word"]
    assert re.sub(GUARDED, "", "'" + text) == text


def test_signed_numbers_and_dashes_are_left_alone():
    texts = ["-1.5", "+2", "-1.234,5", "-1 234", "-$3", "-4 €", "-5%", "-1E-3", "-", "--", "a=b"]
    assert guarded(texts) == texts
