"""Ranges and exports of real repositories."""

import pytest

from llpverify.errors import InputError
from llpverify.experiments.history.git import Repository, evenly


def subjects(clone, text):
    span = Repository(clone.root).span(text)
    return " ".join(commit.subject for commit in span.line), span.base and span.base.subject


def test_a_range_starts_at_the_commit_before_it_and_is_judged_against_the_merge_base(clone):
    clone.commit("a"), clone.commit("b")
    clone.git("tag", "-am", "annotated", "v1")
    clone.git("switch", "-c", "topic"), clone.commit("c")
    clone.git("switch", "main"), clone.commit("d"), clone.git("switch", "topic")
    assert subjects(clone, "HEAD") == ("a b c", None)
    for text in ("main..HEAD", "main..", "main...topic", "v1..topic", "HEAD^!"):
        assert subjects(clone, text) == ("b c", "b")
    clone.git("merge", "main", "-m", "merged")
    assert subjects(clone, "main..HEAD") == ("b c merged", "d")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("HEAD..HEAD", "holds no commit"),
        ("nowhere..HEAD", "not a commit"),
        ("--all", "not a commit"),
    ],
)
def test_a_range_without_commits_is_refused(clone, text, message):
    clone.commit("a")
    with pytest.raises(InputError, match=message):
        subjects(clone, text)


def test_a_shallow_clone_serves_only_ranges_that_it_holds(clone):
    clone.commit("a"), clone.commit("b"), clone.commit("c")
    clone.git("clone", "--depth=2", clone.root.as_uri(), "../shallow")
    clone.root = clone.root.parent / "shallow"
    assert subjects(clone, "HEAD~1..HEAD") == ("b c", "b")
    for text in ("HEAD", "HEAD~2..HEAD"):
        with pytest.raises(InputError, match="git fetch --unshallow"):
            subjects(clone, text)


def test_an_export_is_whole_and_leaves_the_checkout_alone(clone, tmp_path):
    part = type(clone)(tmp_path / "part")
    part.commit("a", {"part.py": "old"})
    clone.git("-c", "protocol.file.allow=always", "submodule", "add", part.root, "part")
    first = clone.commit("a", {".gitattributes": "*.json export-ignore", "a.json": "old"})
    for name in ("a.json", "part/part.py"):
        (clone.root / name).write_text("edited")
    clone.git("add", "a.json")
    status, repository = clone.git("status", "--porcelain"), Repository(clone.root)
    repository.export(first, tmp_path / "export")
    assert {(tmp_path / "export" / name).read_text() for name in ("a.json", "part/part.py")} == {
        "old"
    }
    assert repository.has_edits()
    assert clone.git("status", "--porcelain") == status


@pytest.mark.parametrize(
    ("count", "steps", "places"),
    [(9, 3, [0, 4, 8]), (3, 5, [0, 1, 2]), (3, None, [0, 1, 2]), (1, 2, [0]), (5, 1, [4])],
)
def test_steps_are_spread_from_end_to_end(count, steps, places):
    assert evenly(count, steps) == places
