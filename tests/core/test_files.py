import pytest

from llpverify.files import replacing, write_text
from llpverify.plugins import load_module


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


def test_a_write_keeps_the_permissions_and_follows_a_link(tmp_path):
    target, link = tmp_path / "private.txt", tmp_path / "link.txt"
    target.touch(0o600)
    link.symlink_to(target)
    write_text(link, "é")
    assert (target.read_text("utf-8"), target.stat().st_mode & 0o777) == ("é", 0o600)


def test_a_file_sees_its_neighbours_and_loads_afresh_when_edited(tmp_path):
    (tmp_path / "a_neighbour_of_mine.py").write_text("base = 10")
    for step in (1, 2):
        (tmp_path / "m.py").write_text(f"from a_neighbour_of_mine import base\nx = base + {step}")
        assert load_module(str(tmp_path / "m.py")).x == 10 + step
