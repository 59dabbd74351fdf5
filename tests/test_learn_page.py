"""The Learn page in Chromium, starting from an empty cache and workspace."""

import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect

from core.background import jobs
from core.datasets import record
from core.models import library
from core.storage import workspace
from core.training.start import Order
from tests.support.pictures import encoded

LESSONS = ("Pixels", "Convolution", "Stride", "Sharing", "Activations", "Pooling", "X or O", "The head", "Learning")
expect.set_options(timeout=60_000)


@pytest.fixture
def visit(browser):
    visit = browser()
    visit.faults = []
    visit.page.on("pageerror", lambda error: visit.faults.append(error))
    visit.page.goto("/learn")
    yield visit
    assert not visit.faults


def lesson(visit, number):
    visit.page.get_by_text(f"{number} {LESSONS[number - 1]}", exact=True).click()
    stage = visit.page.locator(f".st-key-lesson-{number - 1} .stage").last
    stage.locator("*").first.wait_for()
    return stage


def click(visit, text):
    visit.page.get_by_text(text, exact=True).first.click()


def test_lessons_1_to_9_work_with_no_download_and_no_model(visit):
    page, asked = visit.page, []
    page.on("request", lambda request: asked.append(request.url))

    stage = lesson(visit, 2)
    click(visit, "Textbook")
    expect(stage.locator(".sum")).to_have_text("−1 + 0 + 3 − 10 + 0 + 14 − 9 + 0 + 11 + bias 0 = 8")
    page.get_by_label("Weight in row 2, column 2").fill("1")
    expect(stage.locator(".sum b")).to_have_text("14")
    stage.locator(".fills [data-frame='3']").hover()
    expect(stage.locator(".sum b")).to_have_text("19")
    click(visit, "Sharpen")
    expect(page.get_by_label("Weight in row 2, column 2")).to_have_value("5")

    stage = lesson(visit, 3)
    for preset, size in (("S = 2", "3"), ("P = 1", "7"), ("S = 1", "5")):
        click(visit, preset)
        expect(stage.locator(".sum b")).to_have_text(size)

    expect(lesson(visit, 4).locator(".big")).to_have_text(["3,145,728", "76,800", "75"])
    expect(lesson(visit, 5).locator(".grid").last).to_have_text("204005300")

    stage = lesson(visit, 6)
    click(visit, "Textbook")
    expect(stage.locator(".sum b")).to_have_text("0.9")

    stage = lesson(visit, 7)
    click(visit, "Shifted O")
    expect(stage.locator(".big")).to_have_text("It says O")
    click(visit, "Wipe")
    expect(stage.locator("[aria-pressed=true]")).to_have_count(0)
    for stroke in ([(n, n) for n in range(1, 8)], [(n, 10 - n) for n in range(1, 8) if n != 5]):
        for row, column in stroke:
            page.get_by_label(f"Row {row}, column {column}", exact=True).hover()
            if (row, column) == stroke[0]:
                page.mouse.down()
        page.mouse.up()
    expect(stage.locator(".big")).to_have_text("It says X")
    expect(stage.locator("[aria-pressed=true]")).to_have_count(13)

    stage = lesson(visit, 8)
    expect(stage.get_by_role("slider")).to_have_count(4)
    for slider in stage.get_by_role("slider").all():
        slider.fill("0")
    expect(stage.locator(".sum")).to_have_text("Loss = −ln(0.25) = 1.39")

    lesson(visit, 9)
    click(visit, "Overfitting")
    visit.see("Early stopping ends at epoch")

    stage = lesson(visit, 1)
    click(visit, "Use your own photo")
    visit.drop([("plain.png", encoded(Image.new("RGB", (50, 30), (12, 34, 56)), "PNG"))])
    expect(stage.locator(".grid").last).to_have_text("56" * 36)
    page.keyboard.press("Escape")
    click(visit, "Play")
    visit.see("6 pixels across")

    page.set_viewport_size({"width": 390, "height": 800})
    for number in range(1, 10):
        assert lesson(visit, number).evaluate("stage => stage.scrollWidth <= stage.clientWidth + 1")
        expect(page.get_by_test_id("stAlert")).to_have_count(0)
    click(visit, "10 A real network")
    visit.see("Download it")
    assert not [file for file in workspace.cache().rglob("*") if file.is_file()]
    assert all(url.startswith((f"http://127.0.0.1:{visit.port}/", "data:", "blob:")) for url in asked)


def test_one_click_trains_a_small_cnn_and_names_stay_text(visit, colours, tmp_path):
    odd = "a_[b](c) &amp; d"
    root = shutil.copytree(colours, tmp_path / odd)
    (root / "red").rename(root / odd)
    record.remember(root)
    lesson(visit, 9)
    visit.press("Train a small CNN on your photos")
    expect(visit.page.get_by_role("img", name="Filters").locator("i")).to_have_count(32)
    assert jobs.latest(jobs.Kind.TRAIN).request(Order).settings.recipe == "small-cnn"
    jobs.latest(jobs.Kind.TRAIN).stop()
    visit.see("it had never seen")
    assert library.cards()[0].name == f"Small CNN of {odd}"
    visit.page.goto("/learn")
    expect(lesson(visit, 8)).to_contain_text(odd)
    lesson(visit, 9)
    visit.see(f"Small CNN of {odd} began at a learning rate of 0.006")
