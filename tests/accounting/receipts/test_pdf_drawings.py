"""Drawings are left out before a PDF is read, and no text goes with them."""

import io

import pytest
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from accounting.pdf import read_pages

DRAWING = b" 0.5 g 10 10 m 20 20 l h S 1 2 3 4 re f* "


def pdf_with(content):
    writer = PdfWriter()
    page, stream = writer.add_blank_page(300, 300), StreamObject()
    stream.set_data(content)
    page.replace_contents(stream)
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(it) for key, it in font.items()})
    fonts = {NameObject("/Font"): DictionaryObject({NameObject("/F"): font})}
    page[NameObject("/Resources")] = DictionaryObject(fonts)
    writer.write(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (b"(Milk 1 l and 500 g flour)", "Milk 1 l and 500 g flour"),
        (rb"(Rope \) 5 m long)", "Rope ) 5 m long"),
        (b"(A (b (c) 2 l d) 3 m e)", "A (b (c) 2 l d) 3 m e"),
        (b"<4 c 4 f >", "LO"),
    ],
)
def test_text_that_looks_like_a_drawing_stays(written, text):
    content = DRAWING + b"BT /F 10 Tf 20 200 Td " + written + b" Tj ET" + DRAWING
    [[[cell]]] = read_pages(pdf_with(content))
    assert cell.text == text
