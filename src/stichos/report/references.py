"""The works that a methods paragraph cites, as [@key], and their forms as text and BibTeX."""

from dataclasses import dataclass

import regex

import stichos


@dataclass(frozen=True)
class Reference:
    key: str
    authors: str  # as "Surname, Given; Surname, Given"
    year: int | None
    title: str
    journal: str = ""
    volume: str = ""
    number: str = ""
    pages: str = ""
    note: str = ""

    def in_short(self) -> str:
        surnames = [author.partition(",")[0] for author in self.authors.split("; ")]
        return f"{' and '.join(surnames) if len(surnames) < 3 else surnames[0] + ' et al.'} {self.year or 'n.d.'}"

    def as_text(self) -> str:
        issue = f"({self.number})" * bool(self.number)
        place = f"{self.journal} {self.volume}{issue}: {self.pages.replace('-', '–')}" * bool(self.journal)
        date = f" ({self.year})" * bool(self.year)
        return " ".join(f"{part.rstrip('.')}." for part in (self.authors + date, self.title, place, self.note) if part)

    def as_bibtex(self) -> str:
        authors = " and ".join(one if "," in one else f"{{{one}}}" for one in self.authors.split("; "))
        own = {"author": authors, "title": f"{{{self.title}}}", "pages": self.pages.replace("-", "--")}
        fields = {name: value for name, value in vars(self).items() if name not in ("key", "authors")} | own
        lines = [f"  {name} = {{{value}}},\n".replace("_", r"\_") for name, value in sorted(fields.items()) if value]
        return f"@{'article' if self.journal else 'misc'}{{{self.key},\n{''.join(lines)}}}\n"


_LLC, _DSH = "Literary and Linguistic Computing", "Digital Scholarship in the Humanities"
SOFTWARE = Reference(
    "stichos", "The Stichos developers", 2027, "Stichos: who wrote an old text, and how far to trust the answer",
    note=f"Software, version {stichos.__version__}",
)  # fmt: skip
_WORKS = [
    Reference("argamon2008", "Argamon, S.", 2008,
              "Interpreting Burrows's Delta: geometric and probabilistic foundations", _LLC, "23", "2", "131-147"),
    Reference("avros", "Avros, R.; Malka, R.; Volkovich, Z.; Yamin, S.", None,
              "Inherent Twitter-like structure of classical religious sources"),
    Reference("bojanowski2017", "Bojanowski, P.; Grave, E.; Joulin, A.; Mikolov, T.", 2017,
              "Enriching word vectors with subword information",
              "Transactions of the Association for Computational Linguistics", "5", "", "135-146"),
    Reference("burrows2002", "Burrows, J.", 2002,
              "'Delta': a measure of stylistic difference and a guide to likely authorship",
              _LLC, "17", "3", "267-287"),
    Reference("burrows2007", "Burrows, J.", 2007,
              "All the way through: testing for authorship in different frequency strata", _LLC, "22", "1", "27-47"),
    Reference("dunning1993", "Dunning, T.", 1993, "Accurate methods for the statistics of surprise and coincidence",
              "Computational Linguistics", "19", "1", "61-74"),
    Reference("eder2017", "Eder, M.", 2017, "Visualization in stylometry: cluster analysis using networks",
              _DSH, "32", "1", "50-64"),
    Reference("eder2016", "Eder, M.; Rybicki, J.; Kestemont, M.", 2016,
              "Stylometry with R: a package for computational text analysis", "The R Journal", "8", "1", "107-121"),
    Reference("evert2017", "Evert, S.; Proisl, T.; Jannidis, F.; Reger, I.; Pielström, S.; Schöch, C.; Vitt, T.", 2017,
              "Understanding and explaining Delta measures for authorship attribution",
              _DSH, "32", "suppl_2", "ii4-ii16"),
    Reference("felsenstein1985", "Felsenstein, J.", 1985,
              "Confidence limits on phylogenies: an approach using the bootstrap", "Evolution", "39", "4", "783-791"),
    Reference("koppel2014", "Koppel, M.; Winter, Y.", 2014,
              "Determining if two documents are written by the same author",
              "Journal of the Association for Information Science and Technology", "65", "1", "178-187"),
    Reference("levy2015", "Levy, O.; Goldberg, Y.; Dagan, I.", 2015,
              "Improving distributional similarity with lessons learned from word embeddings",
              "Transactions of the Association for Computational Linguistics", "3", "", "211-225"),
    Reference("tibshirani2002", "Tibshirani, R.; Hastie, T.; Narasimhan, B.; Chu, G.", 2002,
              "Diagnosis of multiple cancer types by shrunken centroids of gene expression",
              "Proceedings of the National Academy of Sciences", "99", "10", "6567-6572"),
    Reference("ward1963", "Ward, J. H.", 1963, "Hierarchical grouping to optimize an objective function",
              "Journal of the American Statistical Association", "58", "301", "236-244"),
    Reference("yoffe", "Yoffe, G.; Bühler, A.; Römer, T.; Dershowitz, N.; Piasetzky, E.; Finkelstein, I.; Sober, B.",
              None, "An independent unsupervised examination of the distinction between texts of Priestly and "
              "non-Priestly origins in the books of Genesis and Exodus"),
]  # fmt: skip
_CITATION = regex.compile(r"\[@(\L<keys>)\]", keys=[work.key for work in _WORKS])


def resolve(paragraph: str) -> tuple[str, list[Reference]]:
    """The paragraph with its citations written out, and the works that it cites. Stichos is always among them."""
    works, cited = {work.key: work for work in _WORKS}, set(_CITATION.findall(paragraph))
    written = _CITATION.sub(lambda found: f"({works[found[1]].in_short()})", paragraph)
    return written, [*(work for work in _WORKS if work.key in cited), SOFTWARE]
