"""Careless clicks and drops, which only a real browser can make."""

from base64 import b64encode

from playwright.sync_api import expect

from core.datasets import record
from core.datasets.dataset import open_dataset
from tests.support.browser import DROP, PATIENCE
from tests.support.pictures import encoded, scene, write_classes


def sizes(root):
    return open_dataset(root).counts.sum(axis=1).to_dict()


def go_to(visit, page):
    visit.page.get_by_role("link", name=page).first.click()


def test_a_drop_stays_with_its_class_while_the_user_goes_on_and_train_keeps_to_its_own(model, colours, browser):
    visit = browser()
    page = visit.page
    page.goto("/photos")
    visit.press("Start from nothing")
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")

    def upload_speed(speed):
        conditions = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": speed}
        network.send("Network.emulateNetworkConditions", conditions)

    upload_speed(20_000)
    for name, seeds in (("one", range(4)), ("two", range(4, 7))):
        visit.type("New class", name)
        visit.see(f"There are no photos of {name}")
        files = [(f"{n}.bmp", b64encode(encoded(scene(n, size=(640, 480)), "BMP")).decode()) for n in seeds]
        page.locator(".class-drop").evaluate(DROP, files)
        expect(page.get_by_role("button", name="Next: train")).to_be_enabled(timeout=PATIENCE)
    visit.press("Next: train")
    visit.see("Waiting for the photos that you dropped on one and two")
    upload_speed(-1)
    visit.see("7 photos, 2 classes")
    assert sizes(record.recent()[0]) == {"one": 4, "two": 3}

    visit.see("and watch it learn here")  # and not the last run's result, which is of other photos
    visit.see("Settings").click()
    visit.type("Epochs", "3")
    visit.see("with your settings")
    go_to(visit, "Photos")
    visit.see("Added")
    go_to(visit, "Train")
    visit.see("with your settings")


def test_a_double_click_settles_one_photo_and_any_page_can_undo_it(model, colours, tmp_path, browser):
    (folder := tmp_path / "trip").mkdir()
    for n in range(3):
        scene(900 + n, (250, 250, 250 - 100 * n)).save(folder / f"{n}.jpg")
    record.remember(colours)
    ledger, visit = record.ledger(colours), browser()
    page = visit.page
    page.goto("/")
    page.get_by_role("radio").filter(has_text="A folder").click()
    visit.type("Path of a folder of photos", str(folder))
    visit.see("Also add to").click()
    page.get_by_role("radio", name="Unfamiliar").click()
    agree, close_up = page.get_by_role("button", name="It is right"), page.locator(".st-key-close-up")
    expect(close_up).to_contain_text("0.jpg")
    agree.click()
    expect(close_up).to_contain_text("1.jpg")
    agree.dispatch_event("click", {"detail": 2})  # the second half of that click, now on the next photo's button
    expect(page.get_by_role("checkbox", name="Also add to")).not_to_be_checked()

    go_to(visit, "Photos")
    visit.see("Next: train")
    assert [step.summary for step in ledger.history.done] == ["Marked 1 photo as none of the classes"]
    visit.press("Undo")
    visit.see("Undone: Marked 1 photo")
    go_to(visit, "Results")
    visit.see("What it takes for what")
    visit.press("Redo")
    page.locator(".gallery label").first.click()
    visit.choose("File 1 under", "green")
    visit.see("It stays a test photo")
    visit.see("Now filed as green")
    assert len(ledger.history.done) == 2 and len(open_dataset(colours).part("test")) == model.card.training.tested


def test_ticks_outlast_a_turn_of_the_page_and_a_lost_folder_is_asked_for(tmp_path, browser):
    record.remember(root := write_classes(tmp_path / "set", {"a": 15, "b": 15}))
    visit = browser()
    page = visit.page
    page.goto("/photos")
    page.locator(".gallery label").first.click()
    page.get_by_test_id("stPagination").get_by_text("2", exact=True).click()
    expect(page.locator(".gallery label")).to_have_count(10)
    page.locator(".gallery label").first.click()
    page.get_by_role("combobox", name="File 2 under").wait_for()
    page.get_by_role("button", name="Leave out").dblclick()
    visit.see("Left out 2 photos")

    moved = root.rename(tmp_path / "elsewhere")
    page.reload()
    visit.see("Your changes to it are safe")
    visit.type("Where it went", str(moved))
    visit.see("Left out 2 photos")
    assert sizes(moved) == {"a": 13, "b": 15}
