import dataclasses
import json
import pickle

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

import scmamp
from r_reference.cases.pmcmrplus import TESTS
from scmamp import pmcmrplus as pm


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("test", TESTS)
def test_every_result_is_plain_data(test, y):
    result = test(y)
    assert list(json.loads(json.dumps(result.to_dict(), allow_nan=False))) == result.keys()
    assert str(pickle.loads(pickle.dumps(result))) == str(result)
    name = "p_value" if "p_value" in result else "crit_value"
    by_position = list(result)[result.keys().index(name)]
    assert result[name.replace("_", ".")] is getattr(result, name) is by_position
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.method = ""


def test_positions_are_those_of_r(y):
    for test, position in ((pm.friedmanTest, 1), (pm.durbinTest, 2), (pm.skillingsMackTest, 0)):
        result = test(y)
        assert result[position] == result.p_value


def test_p_matrix(y):
    pairs, control = pm.frdAllPairsNemenyiTest(y), pm.frdManyOneNemenyiTest(y, control="B")
    assert pairs.p_matrix.equals(pairs.p_matrix.T)
    assert np.array_equal(pairs.p_matrix.isna(), np.eye(3))
    assert pairs.p_matrix.loc["A", "C"] == pairs.p_value.loc["C", "A"]
    assert control.p_matrix.isna().to_dict("index") == {"B": {"B": True, "A": False, "C": False}}
    assert control.p_matrix.loc["B", "C"] == control.p_value.loc["C", "B"]


def test_the_plots_take_a_result(y):
    result = pm.frdAllPairsNemenyiTest(y)
    axes = scmamp.plotPvalues(result, ax=Figure().add_subplot())
    assert {"A", "B", "C"} <= {text.get_text() for text in axes.findobj(Text)}
    axes = scmamp.plotRanking(result, scmamp.rankMatrix(y).mean(), ax=Figure().add_subplot())
    assert {"A", "B", "C"} <= {text.get_text() for text in axes.texts}


def test_names_stay_text(y):
    result = pm.frdAllPairsNemenyiTest(y.set_axis(["k-NN", "<b>", "a - b"], axis=1))
    assert "&lt;b&gt;" in result._repr_html_()
    assert pm.summaryGroup(result).table["Sig. group"].to_dict() == {
        "k-NN": "a",
        "<b>": "ab",
        "a - b": "b",
    }
    assert str(result.summary()) == str(pm.summary(result))


def test_letters_beyond_the_alphabet():
    result = pm.lsdTest([[100 * i, 100 * i + 1] for i in range(54)])
    assert list(pm.summaryGroup(result).table["Sig. group"][-4:]) == ["Y", "Z", ".a", ".b"]


def test_too_many_letters():
    result = pm.lsdTest([[0, 1]] * 40)
    for i in range(0, 40, 2):
        result.p_matrix.iloc[i, i + 1] = result.p_matrix.iloc[i + 1, i] = 0
    with pytest.raises(ValueError, match="more than 2000 letters"):
        pm.summaryGroup(result)


def test_what_cannot_be_summarised(y):
    with pytest.raises(ValueError, match="only those with a control"):
        pm.summaryGroup(pm.kwManyOneDunnTest(y))
    for function in (pm.summary, pm.summaryGroup, pm.toTidy):
        with pytest.raises(TypeError, match="not HTestResult"):
            function(pm.friedmanTest(y))


def test_the_model_is_the_data_as_they_were_given(y):
    values = y.to_numpy(dtype=float, copy=True)
    result = pm.frdAllPairsNemenyiTest(values)
    values[:] = 0
    stored = pickle.dumps(result)
    assert b"designs" not in stored
    assert pickle.loads(stored).model["x"].tolist() == y.to_numpy().T.ravel().tolist()
    assert result.model is result.model
