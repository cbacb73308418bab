"""Bytes to text."""

import chardet

from .model import StatementError

_WESTERN = "cp1252"
_COUNTRIES = {
    "cp1250": "AL BA CZ HR HU ME PL RO RS SI SK",
    "cp1251": "BG BY KG KZ MK MN RU TJ UA",
    "cp1253": "CY GR",
    "cp1254": "AZ TR",
    "cp1255": "IL",
    "cp1256": "AE BH DZ EG IQ IR JO KW LB LY MA OM QA SA SY TN YE",
    "cp1257": "EE LT LV",
    "cp1258": "VN",
    "cp874": "TH",
    "cp949": "KR",
    "gb18030": "CN",
    "big5hkscs": "HK MO TW",
}
_CODE_PAGES = {country: page for page, names in _COUNTRIES.items() for country in names.split()}


def usual_encodings(country: str | None) -> list[str]:
    """With one code page only: a statement is too unlike prose to tell several apart."""
    page = _CODE_PAGES.get((country or "").upper(), _WESTERN)
    return ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", page]


def decode(data: bytes, encodings: list[str]) -> str:
    try:
        found = chardet.detect(
            data, include_encodings=encodings, max_bytes=len(data), no_match_encoding=encodings[-1]
        )
        return data.decode(found["encoding"] or "")
    except LookupError, ValueError:
        raise StatementError(
            f"The file is not text in any of the encodings {', '.join(encodings)}."
            " If your bank uses another, set this account's encodings."
        ) from None
