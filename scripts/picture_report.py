"""Remake the README's picture from the demo's report: python -m scripts.picture_report. It needs Chromium."""

import io
import os
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from citesift.cli import run

PICTURE = Path(__file__).parent.parent / "docs" / "images" / "report.png"
MOST_BYTES = 200_000
_WIDTH = 1000
_NO_NETWORK = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]


def photograph(report: Path, chromium: str) -> bytes:
    """The headlines and the first row of charts, without the table between them."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_NO_NETWORK)
        page = browser.new_page(viewport={"width": _WIDTH, "height": 1600}, device_scale_factor=1.5)
        page.goto(report.as_uri())
        page.evaluate("document.querySelectorAll('#coverage, #trend figure:nth-child(n+3)').forEach(e => e.remove())")
        bottom = page.evaluate("document.querySelector('#trend').getBoundingClientRect().bottom")
        return page.screenshot(clip={"x": 0, "y": 20, "width": _WIDTH, "height": bottom + 10})


def main() -> None:
    if not (chromium := shutil.which(os.environ.get("CHROMIUM") or "chromium")):
        sys.exit("Install Chromium, or name it in CHROMIUM.")
    with tempfile.TemporaryDirectory() as folder:
        if status := run(["demo", folder]):
            sys.exit(status)
        photo = Image.open(io.BytesIO(photograph(Path(folder) / "report.html", chromium)))
    photo.convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        PICTURE, optimize=True
    )
    if PICTURE.stat().st_size > MOST_BYTES:
        sys.exit(f"{PICTURE} is over {MOST_BYTES:,} bytes.")


if __name__ == "__main__":
    main()
