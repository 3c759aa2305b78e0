"""The MLflow UI and the report in headless Chromium. Screenshots are left in pytest's temporary folder."""

import shutil
import sys

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright
from support import QUICK, book, client, free_port, need, serving, stichos, table, write_study

from stichos import divide_text

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    need(path, "needs Chromium on PATH")
    with sync_playwright() as playwright:
        loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=path, args=[loopback_only, "--disable-quic"])


@pytest.fixture(scope="module")
def project(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    study = write_study(folder / "study")
    (folder / "study/questioned/Mark.txt").rename(folder / "study/questioned/מרקוס's Μᾶρκος.txt")
    stichos("train", "-m", *study, *QUICK, "model=ngram,svm", "out=o", cwd=folder)
    return folder


def test_a_division_fits_a_phone_and_shows_markup_as_text(browser, tmp_path):
    lines = [*book("John", 2400).splitlines(), *book("Romans", 2400).splitlines()]
    verses = {f"<b>{number // 40 + 1}.{number % 40 + 1}": f"<i> {line}" for number, line in enumerate(lines)}
    divide_text(verses, language="greek", out=tmp_path)
    page = browser.new_context(offline=True, viewport={"width": 375, "height": 800}).new_page()
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_role("cell", name="<b>1.1–").first).to_be_visible()
    page.locator("td summary").first.click()
    expect(page.locator("td details p").first).to_contain_text("<i>")
    assert page.evaluate("document.images[0].naturalWidth > 0 && document.documentElement.scrollWidth <= 375")


@pytest.mark.parametrize("report", ["o", "o/0"])
@pytest.mark.parametrize("width", [1100, 375])
def test_a_report_needs_no_network_and_fits_the_screen(browser, project, report, width):
    page, requests = browser.new_context(offline=True, viewport={"width": width, "height": 800}).new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((project / report / "report.html").as_uri())
    expect(page.get_by_role("cell", name="מרקוס's Μᾶρκος").first).to_be_visible()
    assert [url[:5] for url in requests if not url.startswith("data:")] == ["file:"]
    assert page.evaluate("document.images.length && [...document.images].every(image => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.screenshot(path=project / f"report-{report.replace('/', '-')}-{width}.png", full_page=True)


def test_the_ui_compares_two_runs_and_opens_a_report(browser, project):
    port, [experiment] = free_port(), client(project)[1]
    with serving([sys.executable, "-m", "stichos", "ui", "--port", port], port, project) as (url, _):
        listening = {
            one.laddr.ip for one in psutil.net_connections() if one.status == "LISTEN" and one.laddr.port == port
        }
        assert listening == {"127.0.0.1"}
        page = browser.new_page(viewport={"width": 1500, "height": 1000})
        page.goto(f"{url}/#/experiments/{experiment}/runs?workflowType=machine_learning")
        expect(page.get_by_text("sweep over model").first).to_be_visible()
        page.screenshot(path=project / "ui-runs.png")

        first, second = table(project / "o", "settings").run_id
        page.goto(f'{url}/#/compare-runs?runs=["{first}","{second}"]&experiments=["{experiment}"]')
        for text in ("model=ngram", "model=svm", "heldout_accuracy", "log10_lr/מרקוס_s_Μᾶρκος", "squared_hinge"):
            expect(page.get_by_text(text).first).to_be_attached()
        page.screenshot(path=project / "ui-compare.png")

        page.goto(f"{url}/#/experiments/{experiment}/runs/{first}/artifacts")
        page.get_by_text("attribution.csv").click()
        expect(page.get_by_text("מרקוס's Μᾶρκος").first).to_be_visible()
        page.get_by_text("report.html").click()
        expect(page.frame_locator("iframe").get_by_role("heading", name="Verdicts")).to_be_visible()
        page.screenshot(path=project / "ui-report.png")
