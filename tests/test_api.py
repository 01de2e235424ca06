"""What holds for every function and result of the Python interface."""

import dataclasses
import inspect
import pickle

import numpy as np
import pytest
import synthetic

from gitblame_attrib import api

CODE = synthetic.Author(1).code()
FUNCTIONS = [name for name in api.__all__ if inspect.isfunction(getattr(api, name))]


@pytest.mark.parametrize(
    "call, remedy",
    [
        (lambda: api.train(["one", "two"]), r"train\(\*sources\)"),
        (lambda: api.evaluate(["one", "two"]), r"evaluate\(\*sources\)"),
        (lambda: api.link(("one", "two")), r"link\(\*sources\)"),
        (lambda: api.train(iter(["one"])), "takes"),
        (lambda: api.report(["one", "two"]), "`source` takes a string or a path"),
        (lambda: api.who(["a.c", "b.c"]), r"who\(\*targets\)"),
        (lambda: api.who(CODE), r"api\.Text"),
        (lambda: api.who("x = 1; " * 60), "too long"),
        (lambda: api.verify(CODE, CODE), r"api\.Text"),
        (lambda: api.blame(CODE), "name a file"),
        (lambda: api.report("a\0b"), "takes a name"),
        (lambda: api.report(prior="0.5"), "`prior` takes a number"),
        (lambda: api.report(options={"jobs": 1}), "Options"),
        (lambda: api.Options(jobs="4"), "whole number"),
        (lambda: api.Options(exclude=None), "`exclude` takes a list"),
        (lambda: api.Text(["int a;"]), "`content`"),
        (lambda: api.Model.load(None), "`path`"),
    ],
)
def test_bad_input_names_the_remedy(call, remedy):
    with pytest.raises(api.InputError, match=remedy):
        call()


@pytest.mark.parametrize("name", FUNCTIONS)
def test_no_argument_takes_just_anything(name):
    function = getattr(api, name)
    assert pickle.loads(pickle.dumps(function)) is function
    parameters = inspect.signature(function).parameters.values()
    required = {p.name: "x" for p in parameters if p.default is p.empty and str(p)[0] != "*"}
    for each in parameters:
        with pytest.raises(api.InputError, match=r"takes|classifier"):
            if each.kind is each.VAR_POSITIONAL:
                function(object())
            else:
                function(**required | {each.name: object()})


def test_values_of_other_types_are_taken_for_what_they_mean():
    given = api.Options(jobs=np.int64(2), exclude={"tests"}, channels="code")
    assert given == api.Options(jobs=2, exclude=["tests"], channels=["code"])


def test_every_result_has_a_table():
    kinds = [getattr(api, name) for name in api.__all__]
    results = set(filter(dataclasses.is_dataclass, kinds)) - {api.Options, api.Text, api.Model}
    assert len(results) >= 12 and all(hasattr(each, "to_frame") for each in results)
    assert list(api.Scrub().to_frame()) == ["kind", "old", "new", "subject", "changes"]
    status = api.HookStatus(True, "hooks", {"pre-push": "missing"}, [], False)
    assert status.to_frame().to_dict("records") == [{"hook": "pre-push", "why_not": "missing"}]


def test_a_flat_folder_gets_its_own_remedy(tmp_path):
    for number in (1, 2):
        (tmp_path / f"student-{number}.c").write_text(synthetic.Author(number).code())
    with pytest.raises(api.InputError, match="subfolder named after them"):
        api.link(tmp_path)
