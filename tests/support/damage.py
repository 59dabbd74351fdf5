"""Feed one kind of reader seeded, damaged files: `python -m tests.support.damage READER CASES FOLDER`.

Anything but a result or a UserError ends the process. It prints each case first, so the last line names the culprit.
"""

import io
import json
import re
import sys
import zipfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from core.datasets.layouts.layout import Readings
from core.errors import UserError
from core.media import photos
from core.media.files import File, close_zips
from core.media.listing import list_files
from core.progress import quietly
from tests.support.pictures import encoded, scene, shot

ODD_VALUES = [None, True, -1, 0, 1.5, 2**63, 10**400, 1e308, float("nan"), "", "x", "\ud800", [], [[]], {}, {"a": 1}]
ODD_WORDS = [b"", b"nan", b"-1", b"1e308", b"9" * 400, b"1048576", b'"', b"\0", b"\xff", b"\n", b",", b"../", b"&a;"]
DEEP = b"[" * 100_000


def bytes_damaged(content, random):
    data = bytearray(content)
    for _ in range(random.choice((1, 1, 2, 8))):
        # Most formats describe themselves at the start, and a zip at the end.
        near = int(len(data) * random.random() ** 4)
        at, length = random.choice((near, len(data) - near)), random.choice((1, 1, 2, 4, 64))
        filling = random.choice((random.randbytes(length), b"\xff" * length, bytes(length)))
        data[at : random.choice((*[at + length] * 8, at, None))] = filling
    return bytes(data)


def words_damaged(content, random):
    word = random.choice(list(re.finditer(rb"[\w.]+", content)))
    return content[: word.start()] + random.choice(ODD_WORDS) + content[word.end() :]


def json_damaged(content, random):
    holder = node = [json.loads(content)]
    key = 0
    while isinstance(node[key], list | dict) and node[key] and random.random() < 0.9:
        node = node[key]
        key = random.choice(list(node) if isinstance(node, dict) else range(len(node)))
    node[key] = random.choice(ODD_VALUES)
    return json.dumps(holder[0]).encode()


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return buffer.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def damaged(name, content, random):
    """Blindly, or else in a way that gets past checksums and parsers to the code behind them."""
    if random.random() < 0.3:
        return bytes_damaged(content, random)
    if content.startswith(b"PK"):
        members = unzipped(content)
        chosen = random.choice([name for name in members if not name.startswith("photos/")])
        return zipped(members | {chosen: damaged(chosen, members[chosen], random)})
    if name.endswith(".json"):
        return json_damaged(content, random)
    return (words_damaged if content[8:60].isascii() else bytes_damaged)(content, random)


# Each reader is a function that reads a file, some sound files, and some that are small but unfold without end.


def photo_reader(folder):
    def read(file):
        photos.looks_like_photo(File.at(file))
        photo = photos.decode(File.at(file))
        assert photo.image.mode == "RGB"
        assert photos.squash(photos.crop(photo, (0, 0, *photo.size)), 8).shape == (8, 8, 3)

    image = scene(0, size=(48, 32))
    sound = {f"a.{kind}": encoded(image, kind) for kind in (*photos.FORMATS, "HEIF")}
    sound |= {"exif.jpg": shot(0, 0), "alpha.png": encoded(image.convert("RGBA"), "PNG")}
    sound |= {f"{mode}.tif": encoded(image.convert(mode), "TIFF", compression="tiff_lzw") for mode in ("F", "CMYK")}
    return read, sound, {}


def zip_reader(folder):
    def read(file):
        for example in Readings(list_files(file)).layout().examples:
            with suppress(UserError):
                photos.decode(example.entry.file)

    members = {"é/1.jpg": encoded(scene(0, size=(8, 8))), "b/2": encoded(scene(1, size=(8, 8))), "b/": b"folder"}
    ways = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
    return read, {f"{way}.zip": zipped(members, way) for way in ways}, {}


def table_reader(folder):
    import openpyxl

    def read(file):
        (folder / "c.txt").write_bytes(b"0 0.5 0.5 0.2 0.2" * (file.suffix == ".yaml"))  # names need a box to name
        for example in Readings(list_files(folder)).layout().examples:
            example.label.encode()
            if example.outline and (box := example.outline.on(96, 72)):
                assert 0 <= box[0] < box[2] <= 96 and 0 <= box[1] < box[3] <= 72

    def workbook(*far_cells):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cell in far_cells:
            book.active[cell] = "note"
        book.save(buffer := io.BytesIO())
        return zipped(unzipped(buffer.getvalue()) | {"docProps/core.xml": b"<undated/>"})

    for name in "abc":
        scene(0).save(folder / f"{name}.jpg")
    rows = [["file", "label", "xmin", "ymin", "xmax", "ymax", "width", "height"]]
    rows += [[f"{name}.jpg", name, 1, 2, 30, 40, 96, 72] for name in "ab"]
    table = "".join(",".join(map(str, row)) + "\n" for row in rows).encode()
    coco = {
        "images": [{"id": 1, "file_name": "a.jpg", "width": 96, "height": 72}],
        "annotations": [{"image_id": 1, "category_id": 1, "bbox": [1, 2, 30, 40]}],
        "categories": [{"id": 1, "name": "jet"}],
    }
    corners = "<xmin>1</xmin><ymin>2</ymin><xmax>30</xmax><ymax>40</ymax>"
    voc = f"<a><size><width>96</width><height>72</height></size><object><name>jet</name><bndbox>{corners}</bndbox>"
    sound = {
        "labels.csv": table,
        "labels.xlsx": workbook(),
        "coco.json": json.dumps(coco).encode(),
        "a.xml": f'<?xml version="1.0" encoding="utf-8"?>{voc}</object></a>'.encode(),
        "cvat.xml": b'<annotations><image name="a.jpg"><tag label="jet"/></image></annotations>',
        "train.txt": b"a.jpg jet\nb.jpg prop\n",
        "a.txt": b"0 0.5 0.5 0.2 0.2\n1 0.1 0.1 0.5 0.1 0.5 0.5\n",
        "data.yaml": b"nc: 2\nnames: [jet, prop]\n",
    }
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    endless = {
        "far.xlsx": workbook("XFD1", "A1048576"),
        "wide.csv": table + b"," * 100_000 + b"\n" + b"a.jpg,a\n" * 20_000,
        "deep.json": DEEP,
        "deep.yaml": DEEP[:2000],
        "b.xml": f'<!DOCTYPE a [<!ENTITY e0 "ha">{laughs}]><a>&e12;</a>'.encode(),
    }
    return read, sound, endless


def model_reader(folder):
    import h5py

    from core.exchange import importing, keras_files, sharing
    from core.models import library
    from core.reports import results_file

    def read(file):
        if file.suffix == ".json":
            "".join(importing.class_names(file, 2)).encode()
        elif sharing.is_shared(file, file.suffix):
            model = library.load(sharing.read(file, "", quietly))
            try:
                assert model.head.logits(np.ones(len(model.head.layers[0][0]))).shape == (len(model.card.classes),)
                model.card.name.encode()
                if model.card.training:
                    results_file.as_html(model.card).encode()
            finally:
                library.delete(model.card.id)
        else:
            keras_files.read(file, folder)

    def hdf5(name, shape=(4, 2)):
        with h5py.File(buffer := io.BytesIO(), "w") as store:
            store.attrs["model_config"] = config
            store.create_dataset(name, shape, "f4", np.ones(shape) if shape == (4, 2) else None)
        return buffer.getvalue()

    dense = {"class_name": "Dense", "config": {"name": "dense"}, "inbound_nodes": []}
    config = json.dumps(
        {"config": {"name": "a", "layers": [{"class_name": "Sequential", "config": {"layers": [dense]}}]}}
    )
    shared = (Path(__file__).parents[1] / "fixtures/workspace-1/colours.planespotter").read_bytes()
    sound = {
        "a.planespotter": shared,
        "b.planespotter": zipped({name: part for name, part in unzipped(shared).items() if "/" not in name}),
        "a.h5": hdf5("model_weights/dense/kernel"),
        "a.keras": zipped({"config.json": config, "model.weights.h5": hdf5("layers/dense/vars/0")}),
        "class_indices.json": b'{"A10": 0, "F16": 1}',
    }
    endless = {
        "vast.h5": hdf5("model_weights/dense/kernel", (10**6, 10**6)),
        "deep.planespotter": zipped(unzipped(shared) | {library.CARD: DEEP}),
        "deep.json": DEEP,
    }
    return read, sound, endless


READERS = {"photo": photo_reader, "zip": zip_reader, "table": table_reader, "model": model_reader}


def main(reader, cases, folder):
    read, sound, endless = READERS[reader](folder)

    def accepts(case, name, content):
        print(reader, "case", case, name, flush=True)
        (file := folder / name).write_bytes(content)
        try:
            read(file)
        except UserError as refusal:
            assert re.fullmatch(r"\S.{15,}\.", getattr(refusal, "question", str(refusal)), re.DOTALL), refusal
            return False
        finally:
            close_zips()
            file.unlink()
        return True

    assert all(map(partial(accepts, "sound"), sound, sound.values()))
    for name, content in endless.items():
        accepts("endless", name, content)
    outcomes = set()
    for case in range(cases):
        name = (random := Random(case)).choice(list(sound))
        outcomes.add(accepts(case, name, damaged(name, sound[name], random)))
    assert outcomes == {True, False}  # or else the damage was too slight, or too gross, to test anything


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
