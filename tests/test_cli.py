import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

import start
from core.cli import main
from tests.support.browser import ROOT
from tests.support.pictures import scene, write_classes


@pytest.fixture
def output(capsys):
    def run(*arguments):
        assert main([str(argument) for argument in arguments]) == 0, capsys.readouterr().err
        return capsys.readouterr().out

    return run


def test_inspect(output, colours):
    found = json.loads(output("inspect", "--dataset", colours, "--json"))
    assert (found["classes"], found["skipped"]) == ({"blue": 20, "green": 20, "red": 20}, [])
    assert all(Path(example["file"]).parent == colours.resolve() / example["label"] for example in found["examples"])
    assert [example["split"] for example in found["examples"]].count("test") == 12
    assert "60 photos in 3 classes" in output("inspect", "--dataset", colours)


def test_inspect_takes_a_plain_path_and_gives_each_reason_once(output, tmp_path):
    write_classes(tmp_path, {"a": 3, "b": 3})
    for number in range(20):
        (tmp_path / f"a/empty{number:02}.jpg").touch()
    (tmp_path / "b/page.jpg").write_text("<html>")
    printed = output("inspect", tmp_path)
    assert printed == output("inspect", "--dataset", tmp_path)
    assert printed.count("The file is empty") == 1
    assert all(part in printed for part in ("20 files: The file", "a/empty00.jpg", "and 12 more", "b/page.jpg"))


def test_class_folders_given_one_by_one_are_scored_and_told_apart(output, model, tmp_path):
    for place, first_seed in (("monday", 500), ("tuesday", 600)):
        for file in list(write_classes(tmp_path / place, {"red": 1, "green": 1}, first_seed).glob("*/*")):
            file.rename(file.with_name("1.jpg"))

    def identified(*paths):
        command = ["identify", *(tmp_path / path for path in paths), "--model", "colours"]
        names = [row["Image Name"] for row in csv.DictReader(io.StringIO(output(*command, "--csv")))]
        return names, json.loads(output(*command, "--json")).get("correct")

    assert identified("monday/red", "monday/green") == (["red/1.jpg", "green/1.jpg"], 2)
    assert identified("monday/red/1.jpg", "monday/green/1.jpg") == (["red/1.jpg", "green/1.jpg"], 2)
    assert identified("monday/red", "tuesday/red") == (["monday/red/1.jpg", "tuesday/red/1.jpg"], 2)
    assert identified("monday/red") == (["1.jpg"], None)


def test_train_writes_a_model_that_plain_keras_loads(output, tiny_networks, colours, tmp_path):
    import keras
    import numpy as np

    options = ["--recipe", "quick", "--epochs", 3, "--batch_size", 8, "--name", "mine", "--output", tmp_path / "m.h5"]
    result = json.loads(output("train", "--dataset", colours, *options, "--json"))
    assert (result["name"], result["classes"], result["test_accuracy"]) == ("mine", ["blue", "green", "red"], 1)
    shares = keras.saving.load_model(tmp_path / "m.h5")(np.asarray(scene(900, size=(224, 224)), np.float32)[None])
    assert result["classes"][int(np.argmax(shares))] == "red"


def test_identify_as_table_json_and_csv(output, model, tmp_path):
    names = ["-1x-1.webp", "=1+1.jpg", "a_[c](d) b.png"]
    for seed, name in enumerate(names):
        scene(900 + seed).save(tmp_path / name)
    (tmp_path / "z.jpg").write_text("<html>")
    command = ["identify", tmp_path, "--model", "Colours", "--expect", "red"]
    assert "Images: 3   Correct: 3   Accuracy: 100.00%" in output(*command)
    found = json.loads(output(*command, "--json"))
    assert found["accuracy"] == 1
    assert {"file", "predicted", "confidence", "verdict", "aircraft"} <= found["photos"][0].keys()
    assert found["photos"][3].keys() == {"file", "error"}
    rows = list(csv.DictReader(io.StringIO(output(*command, "--csv"))))
    assert [row["Image Name"] for row in rows] == ["'-1x-1.webp", "'=1+1.jpg", names[2], "z.jpg"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("inspect --dataset {data}/nowhere", "nothing at"),
        ("inspect", "--dataset"),
        ("train --dataset {data}/red", "no classes"),
        ("train --dataset {data} --recipe best", "invalid choice"),
        ("train --dataset {data} --epochs 0", "number of epochs"),
        ("train --dataset {data} --minutes nan", "time limit"),
        ("train --dataset {data} --output model.txt", "must end in"),
        ("identify {data} --model nobody", "no model called"),
        ("identify {data} --expect Zeppelin", "no class called"),
        ("--port 70000", "port"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(arguments, cause, colours, capsys):
    assert main([word.format(data=colours) for word in arguments.split()]) == 2
    printed = capsys.readouterr()
    assert printed.out == ""
    assert cause in printed.err.splitlines()[-1]


@pytest.mark.parametrize("version", [(3, 9, 0), (3, 99, 0)])
def test_an_unsupported_python_gets_a_plain_message(version, monkeypatch, capsys):
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as exit_:
        patch.setattr(sys, "version_info", version)
        start.main([])
    assert exit_.value.code == 2
    assert f"this is Python 3.{version[1]}." in capsys.readouterr().err


@pytest.mark.skipif(Path(sys.prefix) != ROOT / ".venv", reason="start.py would make a .venv")
def test_start_runs_the_command_line_from_any_folder(colours):
    done = subprocess.run(
        [sys.executable, ROOT / "start.py", "inspect", "--dataset", "colours"],
        cwd=colours.parent,
        capture_output=True,
        text=True,
    )
    assert "60 photos" in done.stdout
