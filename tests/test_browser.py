"""Reports and the MLflow UI in headless Chromium. Screenshots are left in pytest's temporary folder."""

import re
import shutil
import urllib.request

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright
from support import QUICK, book, client, free_port, kill_tree, need, start, stichos, summary, table, write_study

from stichos import divide_text, explore_texts, read_text

expect.set_options(timeout=60_000)
ODD = "מרקוס's <b>Μᾶρκος"
MARKUP = "</script><img src=x onerror=document.title='hit'> &amp;"


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    need(path, "needs Chromium on PATH")
    with sync_playwright() as playwright:
        loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=path, args=[loopback_only, "--disable-quic"])


@pytest.fixture(scope="module")
def project(browser, tmp_path_factory):
    """A sweep over two corpora, two studies, and last a partition with more cells than the UI's first page holds."""
    folder = tmp_path_factory.mktemp("browser")
    study = write_study(folder / "study")
    write_study(folder / "short", 700)
    (folder / "study/questioned/Mark.txt").rename(folder / f"study/questioned/{ODD}.txt")
    quick = [*QUICK, "seeds=2", "tracking.experiment=letters"]
    stichos("train", "-m", *study, *quick, "corpus.path=study,short", "model=ngram,svm", "out=o", cwd=folder)
    for seed in (1, 2):
        stichos("train", *study, *quick, f"seed={seed}", f"out=seed{seed}", cwd=folder)
    lines = [*book("Romans", 240).splitlines(), *book("Revelation", 240).splitlines()]
    (folder / "book.txt").write_text("\n".join(lines), "utf-8")
    (folder / "labels.csv").write_text("ref,label\n1-20,A\n21-40,B\n", "utf-8")
    grid = [f"grid.window={list(range(21))}".replace(" ", ""), "grid.starts=2", "grid.subsamples=2"]
    text = ["corpus=labelled", "corpus.text=book.txt", "corpus.labels=labels.csv", "language=greek"]
    stichos("sweep", *text, *grid, "tracking.experiment=letters", "out=grid", cwd=folder)
    return folder


@pytest.fixture
def open_report(browser):
    """Offline. A page may ask for nothing but files, and its scripts may not fail."""
    faults = []

    def opened(folder, width=1100):
        page = browser.new_context(offline=True, viewport={"width": width, "height": 800}).new_page()
        page.on("request", lambda sent: sent.url.startswith(("data:", "file:")) or faults.append(sent.url))
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.goto((folder / "report.html").as_uri())
        return page

    yield opened
    assert faults == []


def marked(page):
    expect(page.locator("dialog .text mark").first).to_be_in_viewport()
    return "".join(page.locator("dialog .text mark").all_text_contents()).split()


def assert_nothing_is_clipped(page):
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    page.wait_for_timeout(100)
    boxes = "[document.documentElement, ...document.querySelectorAll('.scroll, pre, dialog article')]"
    assert page.evaluate(f"{boxes}.filter(one => one.scrollWidth > one.clientWidth + 1).length") == 0
    assert page.evaluate("document.images.length && [...document.images].every(image => image.naturalWidth > 0)")


@pytest.mark.parametrize("report", ["o", "o/0", "grid"])
@pytest.mark.parametrize("width", [1100, 360])
def test_a_report_opens_with_its_answer_and_fits_the_screen(open_report, project, report, width):
    page = open_report(project / report, width)
    expect(page.locator(".answer")).to_be_in_viewport(ratio=1)
    assert_nothing_is_clipped(page)
    page.screenshot(path=project / f"report-{report.replace('/', '-')}-{width}.png", full_page=True)


def test_a_point_of_the_curve_opens_its_chunk_shaded_by_score(open_report, project):
    page, chunks = open_report(project / "o/0"), table(project / "o/0", "chunks").query("document == 'Galatians'")
    image, chunk = page.get_by_alt_text("Scores along Galatians"), chunks.iloc[len(chunks) // 2]
    image.scroll_into_view_if_needed()
    box = image.bounding_box()
    page.mouse.click(box["x"] + 0.54 * box["width"], box["y"] + 0.35 * box["height"])
    assert marked(page) == book("Galatians").split()[chunk.first_word - 1 : chunk.last_word]
    assert page.locator("dialog mark").first.get_attribute("title") == f"score {chunk.score:.0f}"
    page.get_by_role("button", name="Earlier").click()
    expect(page.locator("dialog .text")).to_contain_text(book("Galatians", 5))
    shades = page.eval_on_selector_all(
        "dialog .text [title]", "all => all.map(one => [one.title, one.style.background])"
    )
    assert len(dict(shades)) == len(set(dict(shades).values())) > 1
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_be_hidden()


def test_a_word_opens_its_concordance_and_a_line_of_that_the_text(open_report, project):
    page = open_report(project / "o/0")
    page.get_by_text("The words and passages that pull each way").first.click()
    link = page.locator("a[data-concordance]").first
    words = read_text(project / "study/questioned/Galatians.txt", language="greek")
    (project / "word.txt").write_text(link.text_content(), "utf-8")
    expected = words[words.word == read_text(project / "word.txt", language="greek").word[0]]
    link.click()
    expect(page.locator("dialog header p")).to_have_text(f"{len(expected)} occurrences.")
    assert page.locator("dialog td a").all_text_contents() == list(expected.ref)
    lines = page.eval_on_selector_all("dialog td span", "all => all.map(one => one.getBoundingClientRect().height)")
    assert max(lines) < 30  # a context that wrapped would be read out of order
    page.locator("dialog td a").last.click()
    assert marked(page) == [book("Galatians").split()[expected.index[-1]]]
    page.get_by_role("button", name="Back").click()
    expect(page.locator("dialog tr")).to_have_count(len(expected))


def test_a_section_opens_its_text_and_markup_stays_text(open_report, tmp_path):
    lines = [*book("John", 2400).splitlines(), *book("Romans", 2400).splitlines()]
    verses = {f"<b>{number // 40 + 1}.{number % 40 + 1}": f"{line} {MARKUP}" for number, line in enumerate(lines)}
    sections = divide_text(verses, language="greek", out=tmp_path, corpus__name="<i>x").tables["sections"]
    page = open_report(tmp_path, 360)
    assert_nothing_is_clipped(page)
    expect(page.locator("td details p").first).to_contain_text(MARKUP)
    page.get_by_role("link", name=sections.passage[1]).last.click()
    assert marked(page) == sections.opening[1].split()
    expect(page.locator("dialog .text")).to_contain_text(MARKUP)
    expect(page.locator("dialog .note")).to_have_text("hand 2")
    page.get_by_role("button", name="Close").click()
    page.locator("a[data-concordance]").first.click()
    expect(page.locator("dialog .concordance")).to_contain_text("</script><img")
    assert_nothing_is_clipped(page)
    assert page.locator("dialog :is(img, b, i)").count() == 0 and page.title().startswith("<i>x")


def test_hebrew_runs_from_the_right_and_a_lemma_finds_its_forms(open_report, mirror, tmp_path):
    text = mirror / "openscriptures/morphhb/wlc/Exod.xml"
    divide_text(text, language="hebrew", hands=2, out=tmp_path)
    page = open_report(tmp_path)
    page.locator("td summary").first.click()
    # Where the last line of a paragraph lies in its box.
    gaps = """one => { const line = new Range(); line.selectNodeContents(one);
        const own = [...line.getClientRects()].at(-1), box = one.getBoundingClientRect();
        return [own.left - box.left, box.right - own.right]; }"""
    left, right = page.locator("td details p").first.evaluate(gaps)
    assert right < 1 < left
    page.get_by_role("link", name="זהב", exact=True).click()
    expect(page.locator("dialog tr")).to_have_count(
        int((read_text(text, language="hebrew").lemma.str.count(r"\b2091\b")).sum())
    )
    forms = {re.sub("[^א-ת]", "", form) for form in page.locator("dialog mark").all_text_contents()}
    assert {"זהב", "הזהב"} <= forms and all("זהב" in form for form in forms)
    reference, *_, after = (cell.bounding_box()["x"] for cell in page.locator("dialog tr").first.locator("td").all())
    assert after < reference
    page.locator("dialog td a").first.click()
    expect(page.locator("dialog .text")).to_have_css("direction", "rtl")


def test_an_exploration_links_its_words_to_every_text(open_report, tmp_path):
    texts = {f"{ODD}_{title}": book(title, 1200) for title in ("Mark", "John")}
    texts |= {f"Paul_{title}": book(title, 1200) for title in ("Romans", "Galatians")}
    explore_texts(texts, language="greek", out=tmp_path)
    page = open_report(tmp_path, 360)
    assert_nothing_is_clipped(page)
    page.locator("img").first.click()
    assert page.locator("img").first.bounding_box()["width"] > 700 > page.evaluate("document.body.scrollWidth")
    page.locator("p", has_text="Preferred:").get_by_role("link").first.click()
    expect(page.locator("dialog h3").first).to_be_visible()
    assert len(titles := page.locator("dialog h3").all_text_contents()) >= 2 and set(titles) <= set(texts)


def test_a_sweep_has_a_table_for_each_corpus_whose_verdicts_lead_to_the_jobs(open_report, project):
    page = open_report(project / "o")
    assert page.get_by_role("heading", name="Verdicts:").all_text_contents() == ["Verdicts: study", "Verdicts: short"]
    for corpus, jobs in enumerate([(0, 1), (2, 3)]):
        shown = page.locator("body > .scroll").nth(corpus)
        assert shown.locator("th").all_text_contents() == ["Document", "model=ngram", "model=svm"]
        expected = [table(project / f"o/{job}").query("role == 'questioned'") for job in jobs]
        assert shown.locator("td:first-child").all_text_contents() == list(expected[0].document)
        for column, own in enumerate(expected, 2):
            assert shown.locator(f"td:nth-child({column}) a").all_text_contents() == list(own.verdict)
    shown.locator("td:nth-child(3) a").first.click()
    expect(page.locator("footer")).to_contain_text(summary(project / "o/3")["run_id"])


def test_a_grid_and_its_cells_have_one_name_for_accuracy(project):
    tracker, experiments = client(project, "letters")
    best, *others = tracker.search_runs(experiments, "metrics.accuracy > 0", order_by=["tags.kind DESC"])
    assert (best.data.tags["kind"], len(others)) == ("partition", 105)
    assert best.data.metrics["accuracy"] == max(run.data.metrics["accuracy"] for run in others)
    assert "accuracy_mean" in table(project / "grid", "grid")


def test_the_ui(browser, project):
    assert "the store has: letters" in stichos("ui", "tracking.experiment=leters", cwd=project, ok=False)
    client(project, "another")
    process = start("ui", "--port", port := free_port(), "tracking.experiment=letters", cwd=project)
    try:
        address = next(line.strip() for line in process.stdout if "http://" in line)
        assert urllib.request.urlopen(address, timeout=5).status == 200  # at once
        listening = [one.laddr for one in psutil.net_connections() if one.status == "LISTEN"]
        assert {one.ip for one in listening if one.port == port} == {"127.0.0.1"}
        page = browser.new_page(viewport={"width": 2000, "height": 1000})
        page.goto(address)
        names = page.locator(".ag-row a[href*='/runs/']:not([href*='artifact'])")
        expected = ["book partition", "(2) study ngram seed=2", "study ngram", "study, short sweep over path, model"]
        expect(names).to_have_text(expected)
        expect(page.get_by_role("link", name="Model registry")).to_be_visible()  # which the view for GenAI lacks
        expect(page.locator(".ag-row a[href$='/models/study/versions/4']")).to_be_visible()
        page.screenshot(path=project / "ui-runs.png")

        names.nth(2).click()
        expect(page.get_by_text(re.compile(f"^The style .*{ODD}"))).to_be_visible()
        expect(page.get_by_text(str(project / "seed1/report.html"))).to_be_attached()
        expect(page.get_by_text("Model registered")).to_be_visible()

        base, experiment = re.match(r"(.*)/experiments/(\d+)", address).groups()
        first, second = table(project / "o", "settings").run_id[:2]
        page.goto(f'{base}/compare-runs?runs=["{first}","{second}"]&experiments=["{experiment}"]')
        for text in ("0: study ngram", "1: study svm", "heldout_accuracy", "log10_lr/מרקוס_s_b_Μᾶρκος"):
            expect(page.get_by_text(text).first).to_be_attached()

        page.goto(f"{base}/experiments/{experiment}/runs/{first}/artifacts")
        page.get_by_text("attribution.csv").click()
        expect(page.get_by_text(ODD).first).to_be_visible()
        page.get_by_text("report.html").click()
        report = page.frame_locator("iframe")
        report.get_by_role("link", name="Galatians").first.click()
        expect(report.locator("dialog .text")).to_contain_text(book("Galatians", 5))
        page.screenshot(path=project / "ui-report.png")
    finally:
        kill_tree(process)
