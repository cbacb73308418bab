"""Runs on a node. Only there are these packages installed, so each function imports its own."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

DOTS_AN_INCH = 300


def read_pages(scan: bytes) -> list[str]:
    import tesserocr

    # The language's package lies in the same environment.
    languages = Path(tesserocr.__file__).parents[1] / "share" / "tessdata"
    texts = []
    with tesserocr.PyTessBaseAPI(path=str(languages), lang="eng") as reader:
        for number, picture in enumerate(pictures(scan), 1):
            reader.SetImage(picture.convert("L"))
            texts.append(reader.GetUTF8Text().strip())
            print(f"Read page {number}.")
    return texts


def pictures(scan: bytes) -> Iterator[Any]:
    import pypdfium2
    from PIL import Image, ImageOps, ImageSequence

    if b"%PDF" in scan[:1024]:
        for page in pypdfium2.PdfDocument(scan):
            yield page.render(scale=DOTS_AN_INCH / 72).to_pil()
    else:
        yield from map(
            ImageOps.exif_transpose, ImageSequence.Iterator(Image.open(io.BytesIO(scan)))
        )
