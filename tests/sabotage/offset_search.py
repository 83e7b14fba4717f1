def label_the_plane_positive(monkeypatch):
    monkeypatch.setattr(
        "llpverify.problems.Halfspace.labels", lambda h, rows: rows @ h.normal + h.offset >= 0
    )


SABOTAGE = {
    "offset-search-corrected": label_the_plane_positive,
    "appendix-G": label_the_plane_positive,
}
