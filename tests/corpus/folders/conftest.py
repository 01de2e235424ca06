import pytest
import synthetic


@pytest.fixture(scope="session")
def write_corpus():
    """Writes dev-1, dev-2 and so on as author folders. Another seed gives other files."""

    def write(folder, authors=8, files=6, seed=0, extension=".c"):
        for number in range(1, authors + 1):
            author = synthetic.Author(number, seed)
            (folder / f"dev-{number}").mkdir(parents=True)
            for file in range(files):
                text = author.code() + author.code()
                (folder / f"dev-{number}" / f"task-{file}{extension}").write_text(text)
        return folder

    return write


@pytest.fixture(scope="session")
def corpus(tmp_path_factory, write_corpus):
    """Never change it."""
    return write_corpus(tmp_path_factory.mktemp("corpus"))
