"""Opening and saving one page of the journal, among a hundred pages and among a thousand."""

from random import Random
from statistics import median

from campaigns.journal import link_index
from campaigns.models import Page, PageVersion
from core.markup import passages
from tests.bench.figures import report
from tests.bench.measures import timed
from tests.bench.tables import Fight
from tests.bench.wire import Line

SAMPLES = 100


def note_text(number, count):
    """Each note links to the next eight, so it has as many backlinks among a thousand as among a hundred."""
    random = Random(number)
    words = "".join(random.choices("井旅店主人鑰匙森林篝火獵人黎明，。", k=120))
    forms = ["[[筆記 {}]]", "[[筆記 {}|那裡]]", "[[筆記 {}#第1節]]", "[[地區/筆記 {}]]"] * 2
    parts = [f"## 第{step}節\n{words} {form.format((number + step) % count)}" for step, form in enumerate(forms, 1)]
    return "\n\n".join([*parts, ":::gm\n他就是兇手。\n:::", "[[2d6]] [[還沒寫的筆記]]"])


def fill_journal(table, count):
    """Returns the id of the first page."""
    pages = []
    for number in range(count):
        body = note_text(number, count)
        page = Page(campaign_id=table.id, title=f"筆記 {number}", folder=f"第{number % 10}章/地區", visibility="table")
        page.body, page.public_body = body, passages.without_secrets(body)
        pages.append(page)
    Page.objects.bulk_create(pages)
    PageVersion.objects.bulk_create(PageVersion(page=p, title=p.title, body=p.body, public=True) for p in pages)
    link_index.add_all(Page.objects.filter(campaign=table.id))
    return pages[0].id


async def journal(server):
    """The two journals take turns. Each save changes the text, so no opening finds it rendered already."""
    tables = {100: Fight(), 1000: Fight()}
    paths = {count: f"pages/{fill_journal(table, count)}/" for count, table in tables.items()}
    line, samples = await Line.to(server), {}
    for number in range(SAMPLES):
        for count, table in tables.items():
            edit = {"body": f"{note_text(0, count)}\n\n{number}"}
            steps = {
                "Saving a page": line.api(table.gm, "PATCH", paths[count], edit),
                "The GM opening a page": line.page(table.gm, paths[count]),
                "A player opening a page": line.page(table.players[0], paths[count]),
            }
            for what, step in steps.items():
                samples.setdefault(what, {}).setdefault(count, []).append(await timed(step))
    for what, times in samples.items():
        report(f"{what} among 100, median", 1000 * median(times[100]), "ms")
        report("  among 1,000", median(times[1000]) / median(times[100]), "×", 1.5)
    lists = [await timed(line.page(tables[1000].gm, f"{tables[1000].campaign}journal/")) for _ in range(10)]
    report("The list of 1,000 pages, median", 1000 * median(lists), "ms")
