"""Small files in the formats that are not text."""

import io
import zipfile

from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def archive(parts):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return stream.getvalue()


def docx(body, namespace=WORD, **parts):
    link = '<Relationship Id="a" Type="http://purl.oclc.org/ooxml/officeDocument" Target="/word/main.xml"/>'
    parts = {f"word/{name}.xml": f'<w:x xmlns:w="{namespace}">{part}</w:x>' for name, part in parts.items()}
    parts["word/main.xml"] = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
    return archive(parts | {"_rels/.rels": f"<Relationships>{link}</Relationships>"})


def odt(body):
    spaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text"))
    content = f"<office:document-content {spaces}><office:body><office:text>{body}</office:text></office:body>"
    return archive(
        {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": f"{content}</office:document-content>"}
    )


def epub(chapters, spine):
    items = "".join(f'<item id="{name}" href="{name}.xhtml" media-type="application/xhtml+xml"/>' for name in chapters)
    page = '<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"><head><title/></head>'
    return archive(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
            '<rootfile full-path="a.opf" media-type="application/oebps-package+xml"/></rootfiles></container>',
            "a.opf": '<package xmlns="http://www.idpf.org/2007/opf">'
            '<metadata><title xmlns="http://purl.org/dc/elements/1.1/">A</title></metadata>'
            f"<manifest>{items}</manifest><spine>{spine}</spine></package>",
        }
        | {
            f"{name}.xhtml": body if isinstance(body, bytes) else f"{page}<body>{body}</body></html>"
            for name, body in chapters.items()
        }
    )


def pdf(*pages):
    """A page is a list of lines, each with its size, or else None for a picture."""
    with rc_context({"pdf.fonttype": 42}), PdfPages(stream := io.BytesIO()) as file:
        for lines in pages:
            figure = Figure()
            if lines is None:
                figure.figimage([[0, 1], [1, 0]])
            for place, (text, size) in enumerate(lines or []):
                figure.text(0.05, 0.9 - place / 12, text, size=size)
            file.savefig(figure)
    return stream.getvalue()
