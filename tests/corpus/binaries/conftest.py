import pytest
from programs import AUTHORS, build, program


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """Author folders of object files, each beside nothing else, and their sources apart."""
    root = tmp_path_factory.mktemp("compiled")
    for author in range(AUTHORS):
        for number in range(5):
            source = root / "sources" / f"dev-{author}" / f"{number}.c"
            target = root / "objects" / f"dev-{author}" / f"{number}.o"
            build(program(author, number), source, target, "-c")
    return root
