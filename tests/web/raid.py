"""A new user opens the page while the shipped raid runs. raid_check.sh sets the scene."""
from browser import Browser
from stage import play, texts, visit, wait_for_address

RAID = "1000000000041"


def opens_on_the_raid_and_leads_to_its_boss(page: Browser) -> None:
    visit(page)
    wait_for_address(page, instance=RAID, x=True)
    assert texts(page, "#instances .label") == [RAID]
    page.wait_for_text("#shown", " here")
    page.wait_until(lambda: "".join(texts(page, "#longest .label")).startswith("warden"), "the boss's fight")
    page.click_on("#longest a")
    page.wait_for_text("#name", "warden")
    page.wait_for_text("#bars", "target")


play(opens_on_the_raid_and_leads_to_its_boss)
