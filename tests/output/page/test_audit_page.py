import synthetic
from repos import Repo

from gitblame_attrib import api

MARKUP = "<img src=x onerror=alert(1)>"


def test_the_page_starts_with_the_answer_and_keeps_text_as_text(team, tmp_path, show):
    clone, other = Repo.clone(team, tmp_path / "clone"), synthetic.Author(77)
    for number in range(3):
        clone.commit("dev-2", {f"{number}.c": other.code() + other.code()}, other.message())
    clone.commit("visitor", {"a.c": other.code()}, MARKUP)
    page = show(
        api.audit("origin/main..HEAD", repo=clone.path), viewport={"width": 380, "height": 800}
    )
    assert "dev-2@synthetic.invalid looks unusual" in page.inner_text(".answer")
    assert page.locator("#authors .badge").all_inner_texts() == ["unusual", "not judged"]
    assert "Habits that differ" in page.inner_text("#author-1")
    assert MARKUP in page.inner_text("#author-2") and not page.locator("img").count()
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
