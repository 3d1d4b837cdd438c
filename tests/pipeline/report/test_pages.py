"""The pages in headless Chromium."""

from contextlib import contextmanager

import pytest

import edgebook
from tests.pipeline.report.samples import EACH, HOSTILE

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


@contextmanager
def opened(browser, path, **options):
    """Fails on any console message, error, dialog or request for something but a report."""
    troubles = []
    with browser.new_context(**options) as context:
        page = context.new_page()
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: troubles.append(what))
        page.on("request", lambda r: r.is_navigation_request() or troubles.append(r.url))
        page.goto(path.as_uri())
        yield page
    assert troubles == []


def page_of(solved, name):
    return edgebook.report(name, results=solved(name).root.path)


@pytest.mark.parametrize("name", EACH)
def test_on_a_phone_it_fits_and_a_tap_shows_a_cells_values(browser, solved, name):
    with opened(browser, page_of(solved, name), **PHONE) as page:
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        cell = page.locator("[data-tip]").last
        cell.tap()
        tip = page.locator("#tip")
        assert tip.text_content() == cell.get_attribute("data-tip")
        assert 0 <= tip.bounding_box()["x"] <= 360 - tip.bounding_box()["width"]
        unmarked = "cells => cells.filter(cell => !cell.textContent.trim()).length"
        assert page.eval_on_selector_all(".grid [data-tip]", unmarked) == 0  # colour is not all


def test_the_pointer_and_the_keys_show_a_cell_and_users_text_stays_text(browser, solved):
    with opened(browser, page_of(solved, "bonus")) as page:
        assert page.title() == page.locator("h1").text_content() == HOSTILE
        tip = page.locator("#tip")
        assert tip.is_hidden()
        page.locator(".grid td", has_text="72o").hover()
        assert "action: fold\nvalue fold: -1.000000\nvalue bet: -1.031301" in tip.text_content()
        page.locator(".grid").first.focus()
        page.keyboard.press("ArrowUp")
        assert tip.text_content().startswith("hand: 73o")
        page.keyboard.press("Escape")
        assert tip.is_hidden()


def test_in_print_nothing_is_wider_than_the_paper(browser, solved):
    a4_less_margins = {"viewport": {"width": 688, "height": 1000}}
    for name in ("bonus", "select", "jacks"):
        with opened(browser, page_of(solved, name), **a4_less_margins) as page:
            page.emulate_media(media="print")
            assert page.evaluate("document.documentElement.scrollWidth") == 688


def test_the_index_leads_to_each_report(browser, solved):
    with opened(browser, edgebook.report(results=solved("jacks", "lines").root.path)) as page:
        assert "99.543904%" in page.locator(".figures").first.text_content()
        page.get_by_role("link", name="lines").click()
        assert "over 6 rule sets" in page.locator(".answer").text_content()
