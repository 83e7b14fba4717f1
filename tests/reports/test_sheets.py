from llpverify.reports import sheets

TEXT = "[a](b) | <i> \\end \x1b[31m\n:smile: é"
SHEET = sheets.Sheet(TEXT, [TEXT, "n", "n"], [[TEXT, "1.10", "007"]])


def test_text_stays_text_in_the_terminal(capsys):
    sheets.show([SHEET], TEXT)
    assert capsys.readouterr().out.count(r"[a](b) | <i> \end \x1b[31m") == 4


def test_the_closing_keeps_its_lines(capsys):
    sheets.show([], "Wrote a file\nAdd repeats")
    assert capsys.readouterr().out == "Wrote a file\nAdd repeats\n"


def test_text_stays_text_in_markdown():
    page = sheets.markdown("Title", "Notes", [SHEET, SHEET._replace(title="Empty", rows=[])])
    assert page.count(r"\[a\](b) \| \<i\> \\end \\x1b\[31m :smile: é") == 4
    assert "| 1.10 | 007 |" in page


def test_a_log_gets_whole_aligned_lines_with_no_trailing_space(capsys):
    rows = [["東京", "1", "| a  b |"], ["x" * 300, "22", ""]]
    sheets.print_table(sheets.Sheet("", [], rows, "<><"), sheets.console(), indent=2)
    lines = capsys.readouterr().out.splitlines()
    assert lines == ["  東京" + " " * 296 + "   1  | a  b |", "  " + "x" * 300 + "  22"]
