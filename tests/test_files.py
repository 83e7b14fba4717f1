import os
import subprocess
import sys

import pytest

from llpverify.files import check_writable, replacing, write_text

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes or /dev")


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(tmp_path):
    target = tmp_path / "kept.txt"
    write_text(target, "old")

    def write_half():
        with replacing(target) as scratch:
            scratch.write_text("ne")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_half()
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(target, "old")]


@posix
def test_a_write_keeps_the_permissions_and_follows_a_link(tmp_path):
    target, link = tmp_path / "private.txt", tmp_path / "link.txt"
    target.touch(0o600)
    link.symlink_to(target)
    write_text(link, "é")
    assert (target.read_text("utf-8"), target.stat().st_mode & 0o777) == ("é", 0o600)


@posix
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link"])
@pytest.mark.parametrize(("mode", "kept"), [("a", "old "), ("w", "")])
def test_redirected_output_is_added_to_in_order(name, mode, kept, tmp_path):
    target = tmp_path / "all.txt"
    target.write_text("old ")
    (tmp_path / "link").symlink_to("/dev/stdout")
    code = "from llpverify.files import write_text as w; print(end='1'); "
    code += f"w({name!r}, '2'); w({name!r}, '3'); print(end='4')"
    with target.open(mode) as stream:
        subprocess.run([sys.executable, "-c", code], stdout=stream, cwd=tmp_path, check=True)
    assert target.read_text() == kept + "1234"


@posix
def test_a_stream_that_leads_to_an_input_is_refused(tmp_path):
    with (tmp_path / "rows.csv").open("a") as stream:
        name = f"/dev/fd/{stream.fileno()}"
        check_writable([name, name, os.devnull, os.devnull])
        with pytest.raises(ValueError, match="also an input"):
            check_writable([name], inputs=[tmp_path / "rows.csv"])


def test_a_read_only_file_is_refused_whoever_asks(tmp_path):
    target = tmp_path / "kept.txt"
    target.write_text("old")
    target.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        write_text(target, "new")
    assert target.read_text() == "old"


def test_a_new_file_is_made_as_openly_as_any_other(tmp_path):
    (tmp_path / "plain").mkdir()
    with replacing(tmp_path / "new.txt") as scratch:
        scratch.touch()
        assert scratch.parent.stat().st_mode == (tmp_path / "plain").stat().st_mode
