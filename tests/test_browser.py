"""The app as a user meets it, in real Chromium."""

import csv
from base64 import b64encode
from xml.etree import ElementTree

import psutil
from playwright.sync_api import expect

from core.background import jobs
from core.datasets import builtin, record
from core.datasets.dataset import open_dataset
from core.models import library
from tests.support.browser import DROP, POINTS, ROOT
from tests.support.pictures import encoded, scene, shot, write_classes

expect.set_options(timeout=60_000)
ODD = "a_*b*_[c](d) <b> :smile: $x$ www.a.org"
COUNT_BLINKS = """() => {
  const chart = document.querySelector('.live-chart');
  window.blinks = 0;
  (function look() {
    window.blinks += !chart.isConnected || !chart.querySelector('.js-line');
    requestAnimationFrame(look);
  })();
}"""
OVERTAKEN = """async (script) => {
  const { default: draw } = await import(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  const show = (x) => {
    const figure = { data: [0, 1].map(() => ({ x, y: x, mode: "lines" })), layout: { height: 200 } };
    return draw({ parentElement: document.body, data: { figure, library: "/plotly.min.js" } });
  };
  const cleanUp = show([1]);
  show([1, 2, 3]);
  cleanUp();
}"""


def rows(visit, count):
    drawn, table = "n => document.querySelectorAll('table[role=grid] tbody tr').length == n", []
    for _ in range(5):  # the grid may be drawn afresh between the wait and the reading
        visit.page.wait_for_function(drawn, arg=count)
        if len(table := visit.table()) == count:
            break
    return table


def section(visit, name):
    visit.page.get_by_role("radio", name=name).first.click()


def test_the_whole_job_on_the_practice_set(real_networks, browser):
    visit = browser()
    page = visit.page
    page.goto("/photos")
    visit.press("Use the practice set")
    visit.see("These are drawings")
    visit.press("Next: train")
    visit.press("Train")
    page.wait_for_function(f"{POINTS} > 1")
    seen = page.evaluate(POINTS)
    assert jobs.latest(jobs.Kind.TRAIN).is_running()
    page.reload()
    page.wait_for_function(f"{POINTS} >= {seen - 1}")
    page.evaluate(COUNT_BLINKS)
    visit.see("photos it had never seen")
    page.wait_for_function(f"{POINTS} == 26")
    assert page.evaluate("window.blinks") == 0
    run = library.cards()[0].training
    assert run.history[-1].validation_accuracy > run.history[0].validation_accuracy + 0.1

    visit.press("Identify photos")
    visit.see("Identify this")
    spares = [*sorted(builtin.practice_spares().glob("F16/*")), builtin.practice_spares() / "B747/B747_41.jpg"]
    visit.drop([*((path.name, path.read_bytes()) for path in spares), ("broken.jpg", b"<html>")])
    visit.choose("Check the answers", "These should all be F16")
    visit.see("66.67%")
    page.locator("td", has_text="web page").wait_for(state="attached")
    page.get_by_text("Finding each aircraft").wait_for(state="detached")
    table = rows(visit, 4)
    assert [row[:2] for row in table[:3]] == [["F16_41.jpg", "F16"], ["F16_42.jpg", "F16"], ["B747_41.jpg", "B747"]]
    assert "broken.jpg" in table[3]
    section(visit, "Mistakes")
    assert rows(visit, 1)[0][0] == "B747_41.jpg"
    visit.see("Boeing 747")
    expect(page.locator(".shares i")).to_have_count(5)
    visit.see("Show why it says so").click()
    visit.see("The most similar training photos")
    visit.press("Download")
    with page.expect_download() as download:
        visit.press("Plain table (CSV)")
    saved = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [row["Correct"] for row in saved] == ["True", "True", "False", ""]


def test_a_chart_whose_first_data_is_overtaken_still_draws(browser):
    page = browser().page
    page.goto("/_stcore/health")
    page.evaluate(OVERTAKEN, (ROOT / "pages/parts/shared/live_chart.js").read_text(encoding="utf-8"))
    page.wait_for_function(f"{POINTS} == 3", timeout=20_000)


def test_a_run_outlives_the_server_and_stop_keeps_a_model(tiny_networks, colours, browser):
    record.remember(colours)
    visit = browser()
    visit.page.goto("/train")  # a deep link, as the very first visit
    visit.see("Settings").click()
    visit.type("Epochs", "1000")
    visit.see("with your settings")
    visit.type("Batch size", "1")
    visit.press("Train")
    visit.page.wait_for_function(f"{POINTS} > 1")
    visit.stop_server()
    visit.start_server()
    visit.page.goto("/train")
    visit.page.wait_for_function(f"{POINTS} > 14")
    visit.press("Stop")
    visit.see("stopped early")
    assert len(library.cards()) == 1
    listening = [
        link for link in psutil.Process(visit.server.pid).net_connections() if link.status == psutil.CONN_LISTEN
    ]
    assert [link.laddr.ip for link in listening] == ["127.0.0.1"]


def test_browsing_fixing_undoing_and_making_a_class(tiny_networks, tmp_path, browser, monkeypatch):
    root = write_classes(tmp_path / "Pictures/air show", {"a": 15, "b": 15}).resolve()
    monkeypatch.setenv("HOME", str(tmp_path))
    visit = browser()
    page = visit.page
    page.goto("/photos")
    visit.press("Browse…")
    visit.press("Pictures")
    visit.press("air show")
    visit.see(str(root))
    visit.press("Use this folder")
    page.locator(".gallery label").first.click()
    visit.choose("File 1 under", "b")
    visit.see("Filed 1 photo under b")
    assert open_dataset(root).counts.sum(axis=1).to_dict() == {"a": 14, "b": 16}
    visit.press("Undo")
    visit.see("Undone: Filed 1 photo")
    assert not record.ledger(root).history.done

    section(visit, "Add photos")
    visit.type("New class", ODD)
    label = visit.see("There are no photos of a_")
    assert label.inner_text().replace("\u2060", "") == f"There are no photos of {ODD} yet."
    assert label.locator("a, em, b, .katex").count() == 0
    page.locator(".class-drop").evaluate(DROP, [("1.jpg", b64encode(encoded(scene(700, (50, 60, 210)))).decode())])
    visit.see("Added 1 photo")
    visit.see("Record with the camera").click()
    page.wait_for_function("document.querySelector('.camera video')?.videoWidth")
    visit.see("Hold to record").hover()
    page.mouse.down()
    page.wait_for_function("parseInt(document.querySelector('.camera button').textContent.slice(10)) > 3")
    page.mouse.up()
    expect(page.get_by_text("Added 1 photo")).to_have_count(0)
    visit.see("Added")
    assert open_dataset(root).counts.loc[ODD].sum() > 3

    track = page.evaluate_handle("document.querySelector('.camera video').srcObject.getTracks()[0]")
    assert track.evaluate("track => track.readyState") == "live"
    section(visit, "Map")
    page.wait_for_function("track => track.readyState == 'ended'", arg=track, timeout=30_000)
    visit.press("Look closer")
    page.locator(".scatterlayer .point").first.wait_for()
    box = page.locator(".nsewdrag").bounding_box()
    corners = [
        (box["x"] + x * box["width"], box["y"] + y * box["height"])
        for x, y in ((0.01, 0.01), (0.99, 0.01), (0.99, 0.6), (0.01, 0.6))
    ]
    page.mouse.move(*corners[0])
    page.mouse.down()
    for corner in corners[1:]:
        page.mouse.move(*corner, steps=5)
    page.mouse.up()
    expect(page.locator(".gallery img").first).to_be_visible()


def test_it_asks_how_to_read_a_folder_and_offers_the_other_way_afterwards(tmp_path, browser):
    write_classes(tmp_path / "jets", {ODD.replace("<b>", "").replace("*", "").replace(":", ""): 9, "F22": 9})
    write_classes(tmp_path, {"stuff": 2}, first_seed=500)
    record.remember(tmp_path)
    visit = browser()
    visit.page.goto("/photos")
    visit.see("Which is right?")
    expect(visit.page.locator(".class-strip").first.locator("figcaption")).to_have_text(["jets 18", "stuff 2"])
    visit.page.get_by_role("button", name="Read it this way").nth(1).dblclick()
    visit.see("2 classes, from the second level of folders.")
    visit.page.reload()
    visit.see("Not right?").click()
    expect(visit.page.locator(".class-strip").first.locator("img")).to_have_count(6)
    visit.press("Read it this way")
    visit.see("2 classes, from the folder names.")
    assert open_dataset(tmp_path).classes == ["jets", "stuff"]


def test_a_dropped_folder_keeps_its_classes(colours, browser):
    visit = browser()
    visit.page.goto("/photos")
    visit.see("Or drop a folder")
    visit.page.wait_for_function("window.droppedFoldersKeepPaths")
    box, devtools = (
        visit.page.get_by_test_id("stFileUploaderDropzone").bounding_box(),
        visit.page.context.new_cdp_session(visit.page),
    )
    for step in ("dragEnter", "dragOver", "drop"):
        dragged = {"items": [], "files": [str(colours)], "dragOperationsMask": 1}
        devtools.send(
            "Input.dispatchDragEvent", {"type": step, "x": box["x"] + 300, "y": box["y"] + 30, "data": dragged}
        )
    visit.see("Next: train")
    assert [(row[0], row[1]) for row in rows(visit, 3)] == [("blue", "20"), ("green", "20"), ("red", "20")]


def test_a_folder_survives_a_restart_is_corrected_and_saved(model, tmp_path, browser):
    (folder := tmp_path / "trip").mkdir()
    for second in (0, 1, 30):
        (folder / f"{second}.jpg").write_bytes(shot(900 + second // 10, second))
    visit = browser()
    page = visit.page
    page.goto("/")
    section(visit, "A folder")
    visit.type("Path of a folder of photos", str(folder))
    rows(visit, 3)
    visit.stop_server()
    visit.start_server()
    page.goto("/")
    assert [row[1] for row in rows(visit, 3)] == ["red"] * 3
    visit.see("Also 1 frame like it from the same burst").click()
    visit.choose("This is really a", "blue")
    visit.see("“colours”, for the next training.")
    visit.press("Save")
    visit.see("Keyword files (XMP)").click()
    visit.type("Folder to save in", str(folder))
    visit.see("Wrote 3 keyword files")
    assert [ElementTree.parse(folder / f"{name}.xmp").find(".//{*}li").text for name in (0, 1)] == ["blue", "blue"]

    page.keyboard.press("Escape")
    section(visit, "Take a photo")
    page.wait_for_function("document.querySelector('video')?.videoWidth")
    page.get_by_test_id("stCameraInputButton").click()
    assert rows(visit, 1)[0][0].startswith("Camera")
    section(visit, "Live camera")
    page.locator(".camera video").wait_for()
    first = page.locator(".shares").inner_html()
    page.wait_for_function("before => (document.querySelector('.shares')?.innerHTML ?? before) != before", arg=first)
