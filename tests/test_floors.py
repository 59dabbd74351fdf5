"""Accuracy and verdicts on real photos. Each floor is a few photos under the figure in docs/figures.md."""

import json

import pandas as pd

from core import cli


def test_a_standard_model_of_jets_and_the_ready_made_model_keep_their_floors(real_networks, data, capsys):
    def printed(*arguments):
        assert cli.main([*map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    def answers(folder, *model):
        return pd.DataFrame(printed("identify", data / folder, "--whole", *model)["photos"])

    assert printed("train", "--dataset", data / "jets")["test_accuracy"] >= 0.88
    test = answers("jets/test", "--model", "jets")
    sure, right = test["verdict"] == "sure", test["predicted"] == test["file"].str.extract(r"(\w+)[/\\][^/\\]+$")[0]
    assert sure.mean() >= 0.74 and right[sure].mean() >= 0.96
    assert (test["verdict"] == "unfamiliar").mean() <= 0.04
    for model, f16s in ((["--model", "jets"], 61), ([], 56)):
        assert (answers("f16-report", *model)["predicted"] == "F16").sum() >= f16s
        assert (answers("not-aircraft", *model)["verdict"] == "unfamiliar").mean() >= 0.97
