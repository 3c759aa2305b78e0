import io
import re
import subprocess
import sys
from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestCentroid
from support import book, table

from stichos import StichosError, explore_texts
from stichos.corpus.document import Layer
from stichos.corpus.listing import grouped_entries
from stichos.explore import maps, stylo, trees
from stichos.explore.classification import cross_validate, shrunken_centroids
from stichos.explore.frequencies import count_features
from stichos.report.images import lay_out
from stichos.text.tokenise import number

LETTERS = {"Paul_Romans": "Romans", "Paul_Galatians": "Galatians", "Paul_Corinthians": "1 Corinthians"}
LETTERS |= {"Luke_Gospel": "Luke", "Luke_Acts": "Acts"}


def greek(words=2400):
    return {title: book(name, words) for title, name in LETTERS.items()}


def layer(words):
    return Layer(*number(words), np.array([0, len(words)]))


def branches(newick):
    """Each fork's leaves, with its label."""
    found, stack = {}, [set()]
    for token in re.findall(r"\(|\)\d*|:[^,()]+|'(?:[^']|'')*'|[^,():;\s]+", newick):
        if token == "(":
            stack.append(set())
        elif token[0] == ")":
            found[frozenset(leaves := stack.pop())] = token[1:]
            stack[-1] |= leaves
        elif token[0] != ":":
            stack[-1].add(token[1:-1].replace("''", "'") if token[0] == "'" else token)
    return found


@given(
    st.lists(st.lists(st.sampled_from(["a", "b", "ab", "ba", "𐤀b", "stop"]), min_size=8, max_size=30), min_size=2),
    st.integers(1, 3),
    st.booleans(),
    st.sampled_from([None, 8]),
    st.integers(1, 12),
)
def test_features_are_counted_as_by_hand(texts, size, characters, length, most):
    texts = [["a", "ab", "b", *text] for text in texts]
    samples = [text[n : n + length] for text in texts for n in range(0, len(text) - 7, 8)] if length else texts
    rows = [" ".join(words).replace("stop", "####") if characters else words for words in samples]
    runs = [[tuple(row[n : n + size]) for n in range(len(row) - size + 1)] for row in rows]
    totals = Counter(run for own in runs for run in own if not {"#", "stop"} & set(run))
    expected = sorted(totals, key=lambda run: (-totals[run], run))[:most]
    options = {"size": size, "characters": characters, "stop_list": {"stop"}, "sample_length": length}
    found = count_features(list(map(layer, texts)), most, **options)
    assert found.tokens == expected
    np.testing.assert_allclose(found.table, [[100 * own.count(run) / len(own) for run in expected] for own in runs])


@pytest.mark.parametrize("kind", ["delta", "eder", "wurzburg"])
def test_stylos_table_gives_stylos_distances(reference, kind):
    found = explore_texts(reference / "stylo/table_with_frequencies.txt", distance=kind).tables["distances"]
    expected = pd.read_csv(reference / f"stylo/distance_{kind}.csv", index_col=0)
    np.testing.assert_allclose(found.set_index("").loc[expected.index, expected.columns], expected, atol=1e-9, rtol=0)


@pytest.mark.parametrize(("language", "tolerance"), [("stylo", 0.003), ("english", 0.072)])
def test_the_nine_novels(novels, reference, language, tolerance):
    results = explore_texts(novels, language=language)
    expected = pd.read_csv(reference / "stylo/distance_delta.csv", index_col=0)
    np.testing.assert_allclose(results.tables["distances"].set_index(""), expected, rtol=tolerance)
    found = branches(results.texts["consensus.nwk"])
    for author in ("ABronte", "Austen", "CBronte", "Sterne"):
        assert int(found[frozenset(title for title in novels if title.startswith(author))]) >= 95
    assert results.summary["groups_joined"] == 4 and results.summary["accuracy_nearest_text"] > 0.9


SAVED = {
    "a spreadsheet's CSV": lambda table: table.to_csv().encode("utf-8-sig"),
    "decimal commas": lambda table: table.to_csv(sep=";", decimal=",").replace("\n", ";\r\n").encode("cp1252"),
    "a title and blank lines": lambda table: ("Novels\n\n" + table.to_csv(sep="\t") + "\n\n").encode("utf-16"),
    "totals": lambda table: pd.concat([table, table.sum().to_frame("Sum").T]).to_csv().encode(),
    "texts as rows": lambda table: stylo.write_table(table.T).encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_table_of_frequencies_is_read_however_it_was_saved(tmp_path, how):
    values = np.outer(5 / np.arange(1, 14), [1, 1.02, 0.99])
    expected = pd.DataFrame(values, ["NA", "null", "né", "1", *"abcdefghi"], ["Brontë_A b", "B, c", "C"])
    (tmp_path / "table.csv").write_bytes(SAVED[how](expected))
    pd.testing.assert_frame_equal(stylo.read_table(tmp_path / "table.csv", ("cp1252",)), expected)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("It was a dark night.\nThe end.", "not a table of frequencies"),
        ("A B C\nthe 1 2 3\nof 1 NA 3", "the row of 'of'"),
        ("A B C\nthe 1 n/a 3\nof 1 2 3", "the row of 'the'"),
        ("A B C\n1.5 1 2\n1.2 2 3", "begin with its word"),
        ("A B C\nthe 900 20 30\nof 10 20 30", "frequencies of A add up to over 100"),
        ("A A C\nthe 1 2 3\nof 1 2 3", "both called A"),
    ],
)
def test_a_faulty_table_is_named(tmp_path, content, message):
    (tmp_path / "table_with_frequencies.txt").write_text(content, "utf-8")
    with pytest.raises(StichosError, match=message):
        explore_texts(tmp_path / "table_with_frequencies.txt")


def test_samples_in_a_table_are_hidden_with_their_work(tmp_path):
    names = ["A_Emma_1", "A_Emma_2", "A_Pride_1", "B_1", "B_2", "B_Iliad part 1", "B_Iliad part 2"]
    values = np.random.default_rng(0).uniform(size=(9, len(names)))
    (tmp_path / "table_with_frequencies.txt").write_text(stylo.write_table(pd.DataFrame(values, [*"abcdefghi"], names)))
    assert explore_texts(tmp_path / "table_with_frequencies.txt").context["found"].validation.folds == 5


def test_maps_are_scikit_learns_and_keep_flat_distances():
    values = np.random.default_rng(0).gamma(2, size=(12, 7))
    z, found = (values - values.mean(0)) / values.std(0, ddof=1), maps.principal_components(values)
    pca = PCA(2).fit(z)
    np.testing.assert_allclose(np.abs(found.scores), np.abs(pca.transform(z)))
    np.testing.assert_allclose(found.explained, pca.explained_variance_ratio_)
    np.testing.assert_allclose(found.loadings, np.corrcoef(values.T, found.scores.T)[:7, 7:])
    flat = pdist(values[:, :2])
    np.testing.assert_allclose(pdist(maps.classical_scaling(squareform(flat))), flat)


def test_a_text_gives_three_two_and_one_to_its_neighbours():
    weights = maps.neighbour_weights([squareform(pdist([[0], [1], [3], [7], [20]]))])
    assert weights[0].tolist() == [0, 6, 4, 2, 0] and weights[4].tolist() == [0, 1, 2, 3, 0]


def test_newick_has_scipys_tree_and_any_title():
    titles, apart = ["a_b", "it's (1), x:y;", "שלום", "d e", "f"], pdist(np.random.default_rng(1).normal(size=(5, 3)))
    written = trees.newick(trees.ward_tree(squareform(apart), {}), titles, with_lengths=True)
    heights = squareform(cophenet(linkage(apart, "ward")))
    expected = {frozenset(np.array(titles)[row <= height]) for row in heights for height in row[row > 0]}
    assert set(branches(written)) == expected


def test_the_consensus_has_only_majorities_and_noise_has_few():
    support = {frozenset(clade): share for clade, share in [((0, 1), 0.9), ((2, 3), 0.5), ((0, 1, 2, 3), 1.0)]}
    assert trees.newick(trees.consensus_tree(support), "abcd", with_lengths=False) == "((a,b)90,c,d);\n"
    noise = np.random.default_rng(0).normal(size=(30, 300))
    support = trees.resampled_support(noise, [100, 300], "delta", 0)
    assert support == trees.resampled_support(noise, [100, 300], "delta", 0, threads=2)
    assert sorted(support.values())[-2] < 0.8


def test_shrunken_centroids_are_scikit_learns():
    known, labels = np.random.default_rng(0).normal(size=(15, 40)), np.arange(15) % 4
    expected = NearestCentroid(shrink_threshold=1).fit(known, labels).centroids_
    np.testing.assert_allclose(shrunken_centroids(known, labels)[0], expected)


def test_samples_of_one_work_do_not_vouch_for_each_other():
    random = np.random.default_rng(0)
    values = random.normal(size=(24, 50)).repeat(5, 0) + random.normal(size=(120, 50)) / 5
    works = np.arange(24).repeat(5)
    by_work, by_sample = (
        cross_validate(values, (works % 3).astype(str), own.astype(str), [50], "delta").accuracies.accuracy
        for own in (works, np.arange(120))
    )
    assert by_work.max() < 0.6 < 0.95 < by_sample.max()


def test_parts_and_editions_of_a_work_are_hidden_together():
    luke, romans = book("Luke").split(), book("Romans", 1500).split()
    texts = {f"Luke_Gospel.part.{n + 1}": " ".join(luke[1500 * n : 1500 * (n + 1)]) for n in range(2)}
    texts |= {"Paul_Romans": " ".join(romans), "Paul_Rom": " ".join(w for n, w in enumerate(romans) if n % 12)}
    results = explore_texts(texts, language="greek")
    assert "cross_validation" not in results.tables and "groups" not in results.tables
    assert "Paul_Romans and Paul_Rom" in " ".join(results.context["findings"])
    texts |= {"Luke_Acts": book("Acts", 1500), "Paul_Galatians": book("Galatians", 1500)}
    assert "in 4 folds" in explore_texts(texts, language="greek").methods


def test_the_answer_says_where_a_text_of_no_group_falls():
    texts = greek() | {"Anon": " ".join(book("Romans").split()[2400:4800])}
    answer = " ".join(explore_texts(texts, language="greek").answer)
    assert re.search(r"Paul \(\d+%, with Anon\)", answer) and "Anon to Paul" in answer


def test_groups_change_no_distance_or_tree_and_samples_are_equal():
    named, nameless = (
        explore_texts(greek(), groups, language="greek", sample_length=1000, most_frequent=80)
        for groups in (None, [None] * 5)
    )
    assert list(named.tables["texts"].title[:3]) == ["Paul_Romans_1", "Paul_Romans_2", "Paul_Galatians_1"]
    assert set(named.tables["texts"].words) == {1000}
    assert named.tables["distances"].equals(nameless.tables["distances"])
    assert named.texts["consensus.nwk"] == nameless.texts["consensus.nwk"]
    assert {"zeta", "cross_validation"} == named.figures.keys() - nameless.figures.keys()


def test_zeta_is_a_difference_of_shares_and_obeys_the_stop_list():
    texts = {"A_1": "x he " * 40 + "y he " * 120, "A_2": "x he " * 160, "B_1": "y z " * 160}
    found = explore_texts(texts, language="english", zeta=["b", "a"], stop_list=["HE"]).tables
    assert dict(zip(found["zeta"].word, found["zeta"].zeta, strict=True)) == {"z": 1, "y": 5 / 8, "x": -5 / 8}
    assert "he" not in set(found["frequencies"][""])


def test_lemmas_that_are_spelt_alike_are_told_apart():
    lemmas = Layer(
        ["5971", "5973", "1"], np.array([0, 0, 0, 1, 1, 2]), np.array([0, 6]), {"5971": "עם", "5973": "עם", "1": "אב"}
    )
    assert count_features([lemmas], 3).names == ["עם (5971)", "עם (5973)", "אב"]


def test_groups_come_from_a_list_a_subfolder_or_a_name(tmp_path):
    names = ["AUSTEN_Emma.txt", "austen_Pride.txt", "Anon.txt", "Sterne/a_journey.txt", "primary_set/Eliot_Mill.txt"]
    for name in [*names, "outputs/old/.stichos.json", "outputs/old/methods.txt", "wordlist.txt"]:
        (tmp_path / "texts" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "texts" / name).touch()
    (tmp_path / "list.csv").write_text("File;Author;Group\ntexts/Anon.txt;X;late\ntexts/austen_Pride.txt;Y;", "utf-8")
    found = [
        {one.title: one.author for one in grouped_entries(tmp_path / own, (), [])} for own in ("texts", "list.csv")
    ]
    by_name = {"AUSTEN_Emma": "AUSTEN", "austen_Pride": "AUSTEN", "a_journey": "Sterne", "Eliot_Mill": "Eliot"}
    assert found == [by_name | {"Anon": None}, {"Anon": "late", "austen_Pride": None}]


@pytest.mark.parametrize(
    ("texts", "settings", "message"),
    [
        ({"a": "x " * 99, "b": "y " * 99, "c": "z"}, {}, "3 texts or more.*under 50 words: c"),
        (dict.fromkeys("abc", "x y " * 99), {}, "do not differ"),
        (dict.fromkeys("abc", "x y " * 20_000), {"sample_length": 50}, "past the limit"),
        (dict.fromkeys(["a_1", "b_1", "c_1"], "x " * 99), {"zeta": ["a", "d"]}, r"two of the groups \(a, b, c\)"),
        (dict.fromkeys("abc", "x " * 99), {"culling": 0.5}, "half the texts is 50"),
        (dict.fromkeys("abc", "x " * 99), {"most_frequent": "100 to 500"}, r"such as \[100,500\]"),
        (dict.fromkeys("abc", "x " * 99), {"features": "lemma"}, "no 'lemma' layer"),
    ],
)
def test_what_cannot_be_explored_is_refused(texts, settings, message):
    with pytest.raises(StichosError, match=message):
        explore_texts(texts, **settings)


@pytest.mark.parametrize("count", [5, 30, 100])
def test_no_label_overprints_another_or_is_clipped(count):
    words = book("Luke").split()
    # Copies lie on one spot, and one text far away crowds the rest together.
    starts = [0, 0, 0, *range(150, 150 * count, 150)][: count - 1]
    texts = {
        f"Writer {n % 23} of a long name_His work {n}": " ".join(words[at : at + 400]) for n, at in enumerate(starts)
    }
    texts["שלום_far"] = "καί ὁ " * 200
    for name, figure in explore_texts(texts, language="greek", most_frequent=[30, 60]).figures.items():
        lay_out(figure)
        drawn, draw = [], Text.draw
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(
                Text, "draw", lambda text, renderer, own=drawn, draw=draw: (own.append(text), draw(text, renderer))
            )
            FigureCanvasAgg(figure).draw()
        boxes = [(one.get_text(), one.get_window_extent()) for one in drawn if one.get_text() and one.get_visible()]
        assert len(boxes) >= 5
        assert not [(a, b) for (a, one), (b, two) in combinations(boxes, 2) if one.padded(-0.5).overlaps(two)], name
        assert not [a for a, box in boxes if not all(figure.bbox.padded(1).contains(*at) for at in box.corners())], name


def test_the_command_logs_exports_and_loads_no_pytorch(tmp_path):
    (tmp_path / "texts").mkdir()
    for title, text in (greek(900) | {"Empty": ""}).items():
        (tmp_path / f"texts/{title}.txt").write_text(text, "utf-8")
    (tmp_path / "stop.txt").write_text("# particles\nΚαὶ\n", "utf-16")
    arguments = ["explore", "corpus.path=texts", "language=greek", "stop_list=stop.txt", "out=o"]
    script = f"import sys, stichos.cli.main as cli; sys.argv[1:] = {arguments}; cli.main()"
    script += "; assert 'torch' not in sys.modules"
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    assert "Left out as too short: Empty" in result.stdout and (tmp_path / "mlruns/mlflow.db").exists()
    distances = table(tmp_path / "o", "distances")
    assert list(distances.iloc[:, 0]) == list(distances.columns[1:]) == sorted(LETTERS)
    assert frozenset(LETTERS) in branches((tmp_path / "o/tree.nwk").read_text("utf-8"))
    edges = pd.read_csv(io.BytesIO((tmp_path / "o/edges.csv").read_bytes()), encoding="ascii")
    assert list(edges) == ["Source", "Target", "Weight", "Type"] and edges.Weight.sum() == 10 * 5 * 6
    again = explore_texts(tmp_path / "o/table_with_frequencies.txt").tables
    np.testing.assert_allclose(again["distances"].iloc[:, 1:], distances.iloc[:, 1:], rtol=1e-5)
    assert "και" not in set(again["frequencies"][""])
