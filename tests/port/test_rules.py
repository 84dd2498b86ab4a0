"""Each rule gives R's value, which the port itself checks, and does so on other data too."""

import numpy as np
import pytest


def data_files(seed, rows):
    random = np.random.RandomState(seed)
    wide = [[f"p{i}", *(f"{x:.3f}" for x in random.uniform(0.4, 0.9, 3))] for i in range(rows)]
    long = [
        f"s{i},{name},{random.uniform(0.3, 0.9):.3f}" for i in range(rows // 2) for name in "caB"
    ]
    return {
        "wide.csv": "\n".join([",k-NN,SVM,Tree", *map(",".join, wide), ""]),
        "semicolons.csv": "\n".join(
            ["id;a;a;b", *(";".join(r).replace(".", ",") for r in wide), ""]
        ),
        "spaces.txt": "\n".join(['# A note\n"a b" c d', *map("  ".join, wide), ""]),
        "long.csv": "\n".join(["set,algorithm,score", *long, ""]),
    }


@pytest.mark.parametrize(
    "study",
    [
        pytest.param("base_rules.R", marks=pytest.mark.r()),
        pytest.param(
            "tidy_rules.R",
            marks=pytest.mark.r("dplyr", "tidyr", "readr", "reshape2", "purrr", "stringr"),
        ),
        pytest.param("data_table_rules.R", marks=pytest.mark.r("data.table")),
    ],
)
def test_one_script_gives_the_values_of_r_on_two_data_sets(study, port, tmp_path):
    first = port(tmp_path / "first", study, files=data_files(1, 8))
    second = port(tmp_path / "second", study, files=data_files(2, 6))
    for ported in (first, second):
        assert ported.status == 0, ported.said
        assert ported.record["not_carried_over"] + ported.record["frozen"] == []
    assert first.text("study.py").split("\n") == second.text("study.py").split("\n")
