import pytest


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    """Each test has an empty cache, and writes nothing into the user's."""
    folder = tmp_path / "cache"
    monkeypatch.setattr("irls.project.cache.user_cache_path", lambda _: folder)
    return folder / "summaries"


@pytest.fixture
def write(tmp_path):
    """Writes files into a project's folder, and gives that."""

    def write_files(**texts):
        (folder := tmp_path / "project").mkdir(exist_ok=True)
        for name, text in texts.items():
            (folder / f"{name}.ll").write_text(text, "utf-8", newline="")
        return folder

    return write_files
