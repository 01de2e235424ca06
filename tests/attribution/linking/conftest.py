import pytest
import synthetic


@pytest.fixture(scope="session")
def write():
    """Writes `count` made-up files in an author's style into a folder, and returns them."""

    def files(folder, style, count):
        folder.mkdir(parents=True, exist_ok=True)
        author = synthetic.Author(style, folder.name)
        for number in range(count):
            (folder / f"{number}.c").write_text("\n".join(author.function() for _ in range(4)))
        return sorted(folder.iterdir())

    return files


@pytest.fixture(scope="session")
def crowd(tmp_path_factory, write):
    """Author folders dev-1 to dev-30, whose style is their number."""
    root = tmp_path_factory.mktemp("crowd")
    for style in range(1, 31):
        write(root / f"dev-{style}", style, 6)
    return root
