"""A PDF as a reader's program sees it."""

import math
import re
import shutil
import subprocess

import pypdfium2 as pdfium

from tests.support import unavailable

COLUMN = 218.5  # points


def compiled(document, folder):
    """The PDF from the program that its first line names. The log is left in `paper.log`."""
    program = re.match(r"% !TeX program = (\w+)", document)[1]
    if not shutil.which(program):
        unavailable(f"needs {program}, with tikz-dependency")
    (folder / "paper.tex").write_text(document, "utf-8")
    run = subprocess.run([program, "-halt-on-error", "paper.tex"], cwd=folder, capture_output=True, input=b"")
    assert run.returncode == 0, run.stdout[-900:]
    return (folder / "paper.pdf").read_bytes()


class Printed:
    def __init__(self, content):
        self.document = pdfium.PdfDocument(content)
        [page] = self.document
        self.width, self.height = page.get_size()
        letters = self._letters = page.get_textpage()
        self.text = letters.get_text_range()
        self.has_pictures = any(each.type == pdfium.raw.FPDF_PAGEOBJ_IMAGE for each in page.get_objects())
        self.sizes, self.is_cut = set(), False
        for index in (index for index, letter in enumerate(self.text) if letter.isalnum()):
            matrix = pdfium.raw.FS_MATRIX()
            pdfium.raw.FPDFText_GetMatrix(letters, index, matrix)
            size = pdfium.raw.FPDFText_GetFontSize(letters, index) * math.hypot(matrix.a, matrix.b)
            self.sizes.add(round(size, 1))
            left, bottom, right, top = letters.get_charbox(index)
            self.is_cut |= min(left, bottom, self.width - right, self.height - top) < -0.5

    def span(self, text):
        """Its left and right edge."""
        first, count = self._letters.search(text).get_next()
        return self._letters.get_charbox(first)[0], self._letters.get_charbox(first + count - 1)[2]

    def fits_a_column(self):
        assert self.width <= COLUMN and self.height < 700
        assert min(self.sizes) >= 8 and not self.has_pictures and not self.is_cut
        return True
