from app.cli.doctor import Check, _try


def test_a_devices_name_need_not_fit_the_code_page(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert _try(Check("rig", "print('Caméra 一')", "")) == (True, "Caméra 一")
