from types import SimpleNamespace

from llpverify.reports import progress


def test_a_log_gets_the_time_left_once_there_is_a_speed_to_go_by(monkeypatch, capsys):
    clock = SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr(progress, "time", clock)
    now = 0
    with progress.progress("Working") as update:
        for now, done in [(0, 500), (5, 500), (10, 501), (20, 600)]:  # noqa: B007
            update(done, 1000)
    assert capsys.readouterr().err == "Working: 50%\nWorking: 60%, 0:01:20 left\n"
