"""Documents as their usual programs save them, made with those formats' own libraries where there is one."""

import io
import zipfile
import zlib
from xml.sax.saxutils import escape

ENGLISH = "How many days does the harbour office take to renew a mooring licence?"
JAPANESE = "港の係留許可を更新するには、市長にどの書類をいつまでに提出すればよいですか。"
SHORT = "Who owns the pier"
FRENCH = "Où le propriétaire étranger d’un voilier doit-il déclarer son arrivée ?"

SHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def saved(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for name, content in members.items():
            package.writestr(name, content)
    return stream.getvalue()


def members_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return {name: package.read(name) for name in package.namelist()}


def linked(data, links_part, kind, part, content):
    """Add a part to a package, with a link to it."""
    members = members_of(data)
    link = f'<Relationship Id="added-{kind}" Type="{RELATIONSHIPS}/{kind}" Target="/{part}"/></Relationships>'
    members[links_part] = members[links_part].replace(b"</Relationships>", link.encode())
    return zipped({**members, part: content})


def xlsx(**sheets):
    """Each sheet is a mapping from an address to a value."""
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for address, value in cells.items():
            sheet[address] = value
    return saved(book)


def xlsx_of(rows, strings="", after_rows=""):
    """A workbook with this XML for its rows and shared strings, for what openpyxl does not write."""
    members = members_of(xlsx(Sheet1={"A1": "x"}))
    sheet = f'<worksheet xmlns="{SHEET}"><sheetData>{rows}</sheetData>{after_rows}</worksheet>'
    members["xl/worksheets/sheet1.xml"] = sheet
    members["xl/sharedStrings.xml"] = f'<sst xmlns="{SHEET}">{strings}</sst>'
    return zipped(members)


def xls(name, cells):
    """``cells`` maps a row and a column, from 0, to a value."""
    import xlwt

    book = xlwt.Workbook()
    sheet = book.add_sheet(name)
    for (row, column), value in cells.items():
        sheet.write(row, column, value)
    return saved(book)


def ods(rows, manifest=""):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    body = f'<office:spreadsheet><table:table table:name="Sheet1">{rows}</table:table></office:spreadsheet>'
    content = f"<office:document-content {spaces}><office:body>{body}</office:body></office:document-content>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f"<manifest:manifest>{manifest}</manifest:manifest>",
            "content.xml": content,
        }
    )


def ods_row(*paragraphs, row="", cell=""):
    cells = [f'<table:table-cell office:value-type="string" {cell}><text:p>{text}</text:p>' for text in paragraphs]
    return f"<table:table-row {row}>{'</table:table-cell>'.join(cells)}</table:table-cell></table:table-row>"


def run(text):
    return f'<w:r><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def docx_of(body, prolog=""):
    import docx

    members = members_of(saved(docx.Document()))
    members["word/document.xml"] = f'{prolog}<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>'
    return zipped(members)


def pptx(*slides):
    """Each slide is its title and its note."""
    from pptx import Presentation

    presentation = Presentation()
    for title, note in slides:
        slide = presentation.slides.add_slide(presentation.slide_layouts[5])
        slide.shapes.title.text = title
        slide.notes_slide.notes_text_frame.text = note
    return saved(presentation)


def pdf(*pages, encrypt=None):
    """Each page is its lines, or None for a scan."""
    from PIL import Image
    from reportlab.lib.utils import ImageReader
    from reportlab.pdfbase import cidfonts, pdfmetrics
    from reportlab.pdfgen.canvas import Canvas

    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("HeiseiMin-W3"))
    stream = io.BytesIO()
    canvas = Canvas(stream, encrypt=encrypt)
    for lines in pages:
        if lines is None:
            canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 500, 700)
        for number, line in enumerate(lines or ()):
            canvas.setFont("Helvetica" if line.isascii() else "HeiseiMin-W3", 11)
            canvas.drawString(50, 780 - 14 * number, line)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def pdf_of(content, font="", deflated=0, more=()):
    """One page with this content stream, which has been deflated so many times. ``more`` are objects 5, 6, …"""
    filters = "/FlateDecode" * deflated
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F {font}>>>>>>".encode(),
        f"<</Length {len(content)}/Filter[{filters}]>>stream\n".encode() + content + b"\nendstream",
        *more,
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % (number, text) for number, text in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF\n"


def deflated_repeats(piece, times):
    """A deflate stream of ``piece * times`` that never ends, made without deflating it all."""
    deflater = zlib.compressobj()
    first = deflater.compress(piece) + deflater.flush(zlib.Z_FULL_FLUSH)
    again = deflater.compress(piece) + deflater.flush(zlib.Z_FULL_FLUSH)
    return first + again * (times - 1)


def parquet(columns, **options):
    import pyarrow
    import pyarrow.parquet

    stream = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(columns), stream, **options)
    return stream.getvalue()


def parquet_of_repeats(text, times):
    import pyarrow

    column = pyarrow.DictionaryArray.from_arrays([0] * times, [text])
    return parquet({"text": column}, store_schema=False, dictionary_pagesize_limit=1 << 30, write_statistics=False)
