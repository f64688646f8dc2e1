"""The lists, the address, Find and following. finding_check.sh sets the scene."""
from browser import Browser
from stage import address, agro, let_it_ask, on_screen, play, send, texts, visit, wait_for_address, wait_for_colour

FAR = 2**64 - 1
RUNNER = 1000000000012


def waits_in_an_empty_world_for_somebody(page: Browser) -> None:
    visit(page)
    page.wait_for_text("#shown", "nobody is in instance 0")
    send("spawn 1 npc 500 500 instance=7", "spawn 101 player 510 500 instance=7", "damage 101 1 5")
    wait_for_address(page, instance=7, x=505, y=500)
    page.wait_for_text("#shown", "2 here")


def lists_the_busiest_instances_and_opens_on_the_first(page: Browser) -> None:
    agro("step", "199")
    send(*(f"spawn {i} npc -300 {i} instance={FAR}" for i in (2, 3)),
         *(f"spawn {200 + i} player -290 {i} instance={FAR}" for i in range(6)),
         *(f"damage {200 + i} {npc} 5" for i in range(6) for npc in (2, 3)),
         *(f"spawn {1000 + 100 * n + i} npc {i} 0 instance={20 + n}" for n in range(5) for i in range(10 + n)),
         f"spawn {RUNNER} player 40 30 instance=20")
    page.wait_for_text("#instance-count", "7")
    visit(page)
    wait_for_address(page, instance=FAR)
    page.wait_for_text("#shown", "8 here")
    assert texts(page, "#instances .label") == [str(FAR), "7", "20", "24", "23"]
    assert texts(page, "#instances .value")[:3] == ["8 · 6 · 8", "2 · 1 · 2", "0 · 1 · 11"]
    page.click_on("#more-instances")
    page.click_on("#instances a[href='#instance=21']")
    page.wait_for_text("#shown", "11 here")


def lists_each_fight_once_and_leads_to_it(page: Browser) -> None:
    assert texts(page, "#largest .label") == [f"npc 2 in {FAR}", "npc 1 in 7"]
    assert texts(page, "#largest .value") == ["6", "1"]
    assert texts(page, "#longest .label") == ["npc 1 in 7", f"npc 2 in {FAR}"]
    assert texts(page, "#longest .value") == ["10 s", "0 s"]
    page.click_on("#longest a")
    page.wait_for_text("#why", "npc 1 is fighting")
    wait_for_address(page, instance=7, x=500, y=500, id=1)


def keeps_the_view_in_the_address(page: Browser) -> None:
    visit(page, "#instance=7&x=520&y=490&zoom=10&id=1")
    page.wait_for_text("#name", "npc 1")
    wait_for_colour(page, "combat", 500, 500)
    page.drag((300, 600), (400, 550))
    wait_for_address(page, instance=7, x=510, y=485, zoom=10, id=1)
    page.click_on("#zoom-in")
    view = wait_for_address(page, zoom=15)
    page.evaluate("window.isOld = true")
    page.call("Page.reload")
    page.wait_until(lambda: not page.evaluate("window.isOld"), "the reload")
    page.wait_for_text("#name", "npc 1")
    wait_for_colour(page, "combat", 500, 500)
    assert address(page) == view


def goes_back_and_forward(page: Browser) -> None:
    before = address(page)
    page.enter("#wanted", "2")
    wait_for_address(page, instance=FAR, id=2, x=-300)
    page.drag((300, 600), (450, 600))
    wait_for_address(page, x=-310)
    page.evaluate("history.back()")
    wait_for_address(page, x=-300)
    page.evaluate("history.back()")
    wait_for_address(page, **before)
    page.wait_for_text("#name", "npc 1")
    wait_for_colour(page, "combat", 500, 500)
    page.evaluate("history.forward()")
    page.wait_for_text("#name", "npc 2")
    wait_for_colour(page, "combat", -300, 2)


def names_what_is_wrong_with_an_address(page: Browser) -> None:
    for fragment, words in [("#instance=7&x=east&y=2", "x must be a number from -10000000 to 10000000, not “east”"),
                            ("#instance=7&x=1", "x and y must come together"),
                            ("#instance=7&zoom=0", "zoom must be a number from"),
                            (f"#instance=7&id={FAR + 1}", f"id must be a whole number from 1 to {FAR}"),
                            ("#instance=7&<img/src=x>=%E0%A4%A", "“<img/src” is none of instance, x, y")]:
        page.evaluate(f"location.hash = '{fragment}'")
        page.wait_for_text("#notice", words)
        wait_for_address(page, instance=7, x=505, y=500)
    assert page.evaluate("document.images.length") == 0


def an_id_alone_finds_its_entity(page: Browser) -> None:
    visit(page, f"#id={RUNNER}")
    wait_for_address(page, instance=20, x=40, y=30, id=RUNNER, follow=1)
    wait_for_colour(page, "player", 40, 30)


def follows_until_the_user_pans(page: Browser) -> None:
    send(f"move {RUNNER} 120 30")
    wait_for_address(page, x=120, y=30)
    page.mouse("mouseWheel", 100, 200, deltaX=0, deltaY=100)
    send(f"move {RUNNER} -5000 70 instance=99")
    wait_for_address(page, instance=99, x=-5000, y=70)
    wait_for_colour(page, "player", -5000, 70)
    page.drag(on_screen(page, -5020, 60), on_screen(page, -5030, 60))
    view = wait_for_address(page, follow=None)
    send(f"move {RUNNER} 0 0 instance=20")
    let_it_ask(page, "entity", 4)
    assert address(page) == view
    page.click_on("#follow")
    wait_for_address(page, instance=20, x=0, y=0, follow=1)


def takes_a_pasted_id(page: Browser) -> None:
    visit(page, "#instance=7")
    page.enter("#wanted", " 1 000\u00a0000 000 012\t")
    page.wait_for_text("#name", f"player {RUNNER}")
    page.enter("#wanted", "wolf 12")
    page.wait_for_text("#notice", f"The id must be a whole number from 1 to {FAR}, not “wolf 12”")


def drops_a_search_for_an_unknown_id(page: Browser) -> None:
    page.enter("#wanted", "555")
    page.wait_for_text("#notice", "There is no entity with the id 555")
    view = wait_for_address(page, instance=20, id=None)
    asked = sum("id=555" in url for url in page.requests)
    send("spawn 555 npc 9000 9000 instance=3")
    let_it_ask(page, "stats", 3)
    assert address(page) == view and not page.text("#entity")
    assert sum("id=555" in url for url in page.requests) == asked
    visit(page, "#id=556")
    page.wait_for_text("#notice", "There is no entity with the id 556")
    wait_for_address(page, instance=FAR, id=None)


play(waits_in_an_empty_world_for_somebody, lists_the_busiest_instances_and_opens_on_the_first,
     lists_each_fight_once_and_leads_to_it, keeps_the_view_in_the_address, goes_back_and_forward,
     names_what_is_wrong_with_an_address, an_id_alone_finds_its_entity, follows_until_the_user_pans, takes_a_pasted_id,
     drops_a_search_for_an_unknown_id)
