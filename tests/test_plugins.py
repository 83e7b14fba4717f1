from llpverify.plugins import load_module


def test_a_file_sees_its_neighbours_and_loads_afresh_when_edited(tmp_path):
    (tmp_path / "a_neighbour_of_mine.py").write_text("base = 10")
    for step in (1, 2):
        (tmp_path / "m.py").write_text(f"from a_neighbour_of_mine import base\nx = base + {step}")
        assert load_module(str(tmp_path / "m.py")).x == 10 + step
