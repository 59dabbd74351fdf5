"""The files to send: names stay text, and nothing is fetched from elsewhere."""

import io
from html.parser import HTMLParser

import numpy as np
import openpyxl
import pandas as pd
import pytest

from core.media.files import File
from core.media.listing import Entry
from core.progress import quietly
from core.recognition.identification import Identification
from core.reports import answer_files, answers, results_file, robustness, spreadsheet, templating
from core.reports.results import results
from tests.support.made_up import made_up_model, random_answers
from tests.support.pictures import encoded, scene

NAMES = ["-1x-1.webp", "=1+1.jpg", "a_*b*_[c](d) <b>.png", '"><script>alert(1)</script>', "007", "#N/A"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.texts.append(text)

    def is_self_contained(self):
        return not {"script", "link", "iframe"} & {*self.tags} and all(u.startswith("data:image/") for u in self.links)


@pytest.fixture
def table(model):
    files = [*(File(name, encoded(scene(900 + n))) for n, name in enumerate(NAMES)), File("broken.jpg", b"no photo")]
    identification = Identification(model, [Entry(file, file.name) for file in files], find=False)
    identification.run()
    return identification, answers.report(identification, answers.all_are("red", model.card))


def test_xlsx_keeps_names_as_text_and_numbers_as_numbers(table):
    _, report = table
    book = openpyxl.load_workbook(io.BytesIO(answer_files.as_xlsx(report)))
    columns = {header.value: cells for header, *cells in book["Answers"].columns}
    assert list(columns) == list(report.table.columns)
    assert [(cell.value, cell.data_type) for cell in columns[answers.NAME][:-1]] == [(name, "s") for name in NAMES]
    assert columns[answers.CONFIDENCE][0].value == pytest.approx(report.table[answers.CONFIDENCE][0])
    assert columns[answers.CONFIDENCE][-1].value is None
    assert dict(book["Totals"].values)["Accuracy"] == report.totals.accuracy


def test_xlsx_survives_control_characters():
    book = openpyxl.load_workbook(io.BytesIO(spreadsheet.xlsx_bytes(pd.DataFrame({"=name": ["a\x07b"]}))))
    assert [(cell.value, cell.data_type) for cell in book.active["A"]] == [("=name", "s"), ("a\ufffdb", "s")]


def test_answers_report(table):
    page = Page(answer_files.as_html(*table))
    assert page.is_self_contained()
    assert len(page.links) == len(NAMES)
    assert {*NAMES, "broken.jpg", "✓ yes", "Right on 6 of 6 photos (100.00%)."} <= {*page.texts}


def test_results_report_keeps_class_names_as_text(colours):
    card = made_up_model(NAMES, *random_answers(len(NAMES), 60), sorted(colours.glob("*/*")))
    page = Page(results_file.as_html(card))
    assert page.is_self_contained()
    assert page.links
    assert {*NAMES, card.training.score_sentence} <= {*page.texts}
    assert Page(templating.part("matrix", results(card), [0, 1, 2, 3], True)).is_self_contained()


def test_results_report_shows_hard_conditions_once_measured(model):
    assert "Desert paint" not in results_file.as_html(model.card)
    robustness.measure(model, quietly)
    assert "Desert paint" in results_file.as_html(model.card)


def test_results_report_does_without_photos_that_have_moved(tmp_path):
    scene(0).save(photo := tmp_path / "photo.jpg")
    card = made_up_model(["a", "b"], np.array([0, 1]), np.array([[0.2, 0.8], [0.1, 0.9]]), [photo])
    photo.unlink()
    assert "Photo not found" in Page(results_file.as_html(card)).texts
