"""Reads reports as their real consumers do. Prints each test's faults, by case, as JSON."""

import json
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import cmarkgfm
import jsonschema
import junitparser
from cmarkgfm.cmark import Options
from playwright.sync_api import sync_playwright

JOB = json.loads(sys.argv[1])
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync",
           "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
MARKDOWN_TAGS = set("body h2 h3 p strong em code ul ol li blockquote details summary "
                    "table thead tbody tr th td".split())

INSPECT = """() => {
  const all = [...document.querySelectorAll('body *')];
  const light = colour => {
    const [r, g, b] = colour.match(/[\\d.]+/g).map(part => part / 255)
      .map(part => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const behind = element => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour.startsWith('rgba') && element.parentElement ? behind(element.parentElement) : colour;
  };
  const contrast = element => {
    const pair = [getComputedStyle(element).color, behind(element)].map(light);
    return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
  };
  const hasText = element => [...element.childNodes].some(node => node.data?.trim());
  const ids = all.map(element => element.id).filter(Boolean);
  return {
    ran: Boolean(window.ran),
    active: document.querySelectorAll('body :is(script, img, iframe, style, form, [style], [onerror])').length,
    brightness: light(behind(document.body)),
    faint: all.filter(it => it instanceof HTMLElement && hasText(it) && contrast(it) < 4.5).length,
    overflows: document.documentElement.scrollWidth > innerWidth,
    repeatedIds: ids.length - new Set(ids).size,
    strayLinks: [...document.links].filter(it => !document.getElementById(it.hash.slice(1))).length,
    headings: document.querySelectorAll('h1').length,
  };
}"""


def sarif(case):
    text = Path(case["path"] + ".sarif").read_text()
    log, schema = json.loads(text), json.loads(Path(JOB["schema"]).read_text())
    validator = jsonschema.validators.validator_for(schema)(schema, format_checker=jsonschema.FormatChecker())
    yield from (error.message[:200] for error in validator.iter_errors(log))
    [run] = log["runs"]
    rules = run["tool"]["driver"]["rules"]
    for rule in rules:
        if not all(rule[key]["text"] for key in ["shortDescription", "fullDescription", "help"]):
            yield f"{rule['id']} lacks a description"
    for result in run["results"]:
        place = result["locations"][0]["physicalLocation"]
        if not re.fullmatch(r"[\w.~%-][\w.~%/-]*", place["artifactLocation"]["uri"], re.ASCII):
            yield f"{place['artifactLocation']['uri']} is not relative and encoded"
        if len(place["region"]) != 4 or rules[result["ruleIndex"]]["id"] != result["ruleId"]:
            yield f"{result['ruleId']} lacks its region or its rule"
    prints = {result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]}
    if len(prints) != len(run["results"]):
        yield "results share a fingerprint"
    if not case["passes"] and not run["results"]:
        yield "there is no result"


def junit(case):
    report = junitparser.JUnitXml.fromfile(case["path"] + ".xml")
    tests = [test for suite in report for test in suite]
    if case["passes"] == any(test.is_failure or test.is_error for test in tests):
        yield "the cases disagree with the exit code"
    if not report.tests == len(tests) == len({(test.classname, test.name) for test in tests}) > 0:
        yield "the count is wrong, or names repeat"


def markdown(case):
    text = Path(case["path"] + ".md").read_text()
    if len(text) > 65536:
        yield "it is too long for a comment"
    html = cmarkgfm.github_flavored_markdown_to_html(text, options=Options.CMARK_OPT_UNSAFE)
    tree = ElementTree.fromstring(f"<body>{html}</body>")
    yield from (f"it has a <{tag}>" for tag in {it.tag for it in tree.iter()} - MARKDOWN_TAGS)
    prose = "".join((it.text or "") * (it.tag != "code") + (it.tail or "") for it in tree.iter())
    yield from (f"{sign} is outside code" for sign in "@#`|" if sign in prose)
    yield from (f"{it} is missing" for it in case["words"] if "<" in it and it not in "".join(tree.itertext()))


def visit(browser, path, **options):
    """Opens a page, and gives it with the list of what it requests or complains of."""
    page, noise = browser.new_page(offline=True, **options), []
    page.on("request", lambda it: it.url == path.as_uri() or noise.append(f"it requests {it.url}"))
    page.on("console", lambda it: noise.append(it.text[:200]))
    page.goto(path.as_uri())
    return page, noise


def in_chromium(browser, case):
    path = Path(case["path"] + ".html")
    # One view goes without the content policy, so that the escaping has to hold by itself.
    for scheme, width, bypass in [("light", 1200, False), ("dark", 1200, True), ("light", 360, False)]:
        viewport = {"width": width, "height": 1400}
        page, noise = visit(browser, path, color_scheme=scheme, viewport=viewport, bypass_csp=bypass)
        page.screenshot(path=f"{case['path']}-{scheme}-{width}.png")
        page.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)")
        seen = page.evaluate(INSPECT)
        seen["wrongScheme"] = (seen.pop("brightness") > 0.5) != (scheme == "light")
        seen["headings"] -= 1
        yield from (f"{scheme}, {width} wide: {key} is {value}" for key, value in seen.items() if value)
        yield from noise
        page.close()
    page, _ = visit(browser, path, java_script_enabled=False)
    text = page.inner_text("body")
    yield from (f"{words} is missing" for words in case["words"] if words not in text)
    page.close()


def content_policy(browser, case):
    """Markup that did get into a page is stopped. Without the policy, these tests would see it."""
    path = Path(case["path"] + "-tampered.html")
    payload = "<script>window.ran=1</script><img src=x.png>"
    path.write_text(Path(case["path"] + ".html").read_text().replace("<main>", "<main>" + payload))
    for bypass in [False, True]:
        page, noise = visit(browser, path, bypass_csp=bypass)
        refusals = [line for line in noise if "Content Security Policy" in line]
        if page.evaluate(INSPECT)["ran"] != bypass or (len(refusals) < 2) != bypass or not noise:
            yield f"with bypass {bypass}: {noise}"
        page.close()
    path.unlink()


def faults(test, cases):
    return {Path(case["path"]).name: list(test(case)) for case in cases}


with sync_playwright() as playwright:
    chromium = playwright.chromium.launch(executable_path=JOB["chromium"], args=OFFLINE)
    print(json.dumps({
        "SARIF meets the schema and GitHub's requirements": faults(sarif, JOB["cases"]),
        "junitparser reads the verdict": faults(junit, JOB["cases"]),
        "GitHub's Markdown parser finds only text": faults(markdown, JOB["cases"]),
        "Chromium shows the page in light, dark and narrow, with no script or request":
            faults(lambda case: in_chromium(chromium, case), JOB["cases"]),
        "Chromium enforces the content policy":
            faults(lambda case: content_policy(chromium, case), JOB["cases"][:1]),
    }))
