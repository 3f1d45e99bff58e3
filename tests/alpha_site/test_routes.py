"""Every route, as every kind of person. A route that is not listed here fails."""

from collections import defaultdict

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from accounts.models import User
from campaigns import pictures
from campaigns.models import FormerMember
from tests.cast import STATS, Bot, Cast, at
from tests.combat.board.maps import lay, map_file
from tests.pictures import picture
from tests.sheets.test_characters import upload
from tests.sounds import add_sound

ROLES = ("gm", "mei", "jun", "spectator", "outsider", "nobody")
#          gm  owner player spectator outsider nobody
PUBLIC = "ok ok ok ok ok ok"
SIGNED_IN = "ok ok ok ok ok 401"
MEMBERS = "ok ok ok ok 404 401"
PLAYERS = "ok ok ok 403 404 401"
OWNER = "ok ok 403 403 404 401"
GM = "ok 403 403 403 404 401"
HIDDEN = "ok 404 404 404 404 401"
NO_SUCH = "404 404 404 404 404 404"

DAMAGE = {"type": "damage", "amount": 1}
CHECK = {"type": "check", "stat": "PHY"}
ATTACK = {"type": "attack", "character": "{hero}", "target": "{foe}"}
DRAW = {"type": "draw", "character": "{hero}"}
ADVANCE = {"type": "advance", "minutes": 1}
SHOW = {"type": "show", "scene": "{scene}"}
NOTES = "|1d2|x|\n|-|-|\n|1-2|y|\n\n- [ ] z"
SAY = {"type": "say", "text": "hi"}
C, H, E = "campaigns/{campaign}/", "characters/{hero}/", "encounters/{fight}/"
P = "pages/{page}/"
MAP = "maps/{map}/"

GM_FINDS_NONE = "404 403 403 403 404 401"
ADVENTURES = [
    ("post", C + "run-again/", GM, {"name": "x"}),
    ("post", C + "adventures/none/share/", GM_FINDS_NONE, {"part": "route"}),
    *[(method, C + "adventures/none/take-out/", GM_FINDS_NONE) for method in ("get", "post")],
    ("post", C + "adventure-uploads/none/", GM_FINDS_NONE),
    *[("get", C + "adventure-uploads/none/" + part, GM_FINDS_NONE) for part in ("progress/", "cover/")],
    ("post", "adventure-uploads/none/", "404 404 404 404 404 401"),
]

PAGES = [
    ("get", "", SIGNED_IN),
    ("get", "healthz", PUBLIC),
    ("get", "styles.css", PUBLIC),
    ("get", "drawings/teal/hunter.svg", PUBLIC),
    ("get", "sent/none/", SIGNED_IN),
    ("post", "language/", PUBLIC, {"language": "en"}),
    ("get", "sign-in/", PUBLIC),
    ("get", "sign-in/wrong/", NO_SUCH),
    ("get", "sign-in/wrong/wrong/", NO_SUCH),
    ("get", "first-start/wrong/", NO_SUCH),
    ("get", "sign-up/", NO_SUCH),
    ("post", "sign-out/", SIGNED_IN),
    ("get", "account/", SIGNED_IN),
    ("post", "account/name/", SIGNED_IN),
    ("post", "account/password/", SIGNED_IN),
    ("post", "account/link/", SIGNED_IN),
    ("post", "account/sign-up/", "404 404 404 404 404 401"),
    ("get", "notifications/", SIGNED_IN),
    ("get", "service-worker.js", PUBLIC),
    *[("post", "notifications/" + form, SIGNED_IN) for form in ("key/", "devices/none/remove/")],
    ("post", "notifications/devices/", "400 400 400 400 400 401"),
    ("post", "notifications/devices/none/test/", "404 404 404 404 404 401"),
    ("post", C + "discord/mention/", MEMBERS, {"_off": "true"}),
    ("get", C + "awaited/", GM),
    ("post", C + "awaited/{jun}/nudge/", "409 403 403 403 404 401"),
    ("get", "tokens/", SIGNED_IN),
    ("post", "tokens/new/", MEMBERS, {"label": "x", "campaign": "{campaign}"}),
    ("post", "tokens/none/revoke/", SIGNED_IN),
    ("post", "campaigns/", SIGNED_IN, {"name": "x", "system": "alpha"}),
    *[("get", dialog, SIGNED_IN) for dialog in ("new-campaign/", "vault/new/")],
    ("get", "join/{code}/", PUBLIC),
    *[("get", C + page, MEMBERS) for page in ("", "log/", "members/", "characters/", "table/", "screen/")],
    ("get", C + "live/table_page/?as=player&poll", "404 ok ok 404 404 401"),
    ("post", C + "name/", GM, {"name": "x"}),
    ("post", C + "members/{jun}/", GM, {"role": "gm"}),
    ("post", C + "members/{jun}/", "ok 403 ok 403 404 401"),
    ("post", C + "members/{jun}/link/", "409 403 403 403 404 401"),
    ("post", C + "sign-in-links/", GM),
    ("post", C + "former-members/{former}/", GM, {"user": "{jun}"}),
    ("get", C + "reach/", GM),
    ("post", C + "invitations/", GM),
    ("post", C + "invitations/{code}/revoke/", GM),
    ("post", C + "do/", PLAYERS, SAY),
    ("post", C + "each/", OWNER, DAMAGE | {"characters[]": "{hero}"}),
    ("post", C + "undo/", OWNER, {"revision": "{revision}"}),
    ("get", C + "rewind/{revision}/", GM),
    ("get", C + "characters/new/", PLAYERS),
    ("post", C + "characters/new/", GM, {"npc": "true"}),
    ("get", C + "dialogs/effect/", PLAYERS),
    ("get", C + "encounters/new/", GM),
    *[
        ("get", C + page, MEMBERS)
        for page in ("replay/", "stash/", "rules/", "library/stances/", "journal/", "search/?q=x")
    ],
    *[("get", C + page, GM) for page in ("replay/?edition=gm", "clock/", "rules/pack/", "library/stances/aim/")],
    ("get", C + "library/foes/", HIDDEN),
    ("get", C + "rules/reset/", GM),
    *[("get", C + page, MEMBERS) for page in ("reference/", "reference/?topic=attack", "explain/?term=FRS")],
    ("get", "explain/?game=alpha&term=FRS", PUBLIC),
    *[(method, C + "library/foes/rat/picture/", HIDDEN) for method in ("get", "post")],
    *[("post", C + form, GM, ADVANCE) for form in ("clock/", "clock/do/")],
    ("post", C + "stash/change/", PLAYERS, {"type": "add_money", "money": 1}),
    ("post", C + "stash/do/", PLAYERS, {"type": "fund", "amount": 1}),
    ("post", C + "library/stances/aim/", GM, {"_remove": "1"}),
    *[("post", C + form, GM) for form in ("rules/reset/", "handout/")],
    ("post", C + "rules/", "400 403 403 403 404 401"),
    ("get", C + "journal/links/?q=x", PLAYERS),
    ("post", C + "journal/new/", PLAYERS, {"title": "x"}),
    ("post", C + "images/", "400 400 400 403 404 401"),
    ("get", C + "images/{image}/", HIDDEN),
    *[("get", P + part, MEMBERS) for part in ("", "history/")],
    *[("get", "pages/{secret}/" + part, HIDDEN) for part in ("", "history/", "edit/")],
    *[("post", P + part, OWNER) for part in ("edit/", "archive/")],
    ("post", P + "history/", OWNER, {"version": "{version}"}),
    ("get", E + "forecast/", GM),
    ("get", C + "compare/", GM),
    *[("post", C + f"compare/{part}/", GM, {"_subject": "dice", "_drop": "1"}) for part in ("change", "try", "charts")],
    ("post", C + "compare/fights/", GM, {"foe": "rat", "fights": 1}),
    *[("get", C + page, GM) for page in ("settings/", "discord/", "export/")],
    ("get", C + "adventures/", GM),
    ("post", C + "adventure-uploads/", "400 403 403 403 404 401"),
    ("post", "adventure-uploads/", "400 400 400 400 400 401"),
    *ADVENTURES,
    *[(method, C + "adventure/export/", GM) for method in ("get", "post")],
    ("post", C + "discord/", GM, {"_off": "1"}),
    ("post", "campaigns/import/", "400 400 400 400 400 401"),
    ("get", "shared/wrong/", NO_SUCH),
    ("post", C + "imports/", PLAYERS, {"text": "name: x\nPHY: 9"}),
    ("post", C + "imports/", GM, {"text": "name: x\nPHY: 9", "npc": "on"}),
    *[("get", page, MEMBERS) for page in (C + "characters/export/csv/", H + "export/", H + "export/json/")],
    *[("get", "characters/{foe}/" + page, GM) for page in ("export/", "export/json/")],
    ("post", H + "link/", OWNER),
    ("get", H, MEMBERS),
    ("post", H + "do/", OWNER, DAMAGE),
    ("post", H + "odds/", OWNER, CHECK),
    ("post", H + "notes/notes/", OWNER, {"text": "x", "version": "0"}),
    ("post", H + "notes/gm_notes/", GM, {"text": "x", "version": "0"}),
    ("post", H + "hand-over-notes/", "404 403 403 403 404 401", {"notes": "0"}),
    ("get", H + "portrait/", MEMBERS),
    ("post", H + "portrait/", OWNER),
    *[("get", f"{H}dialogs/{name}/", OWNER) for name in ("manage", "check", "weapons", "armour", "items", "numbers")],
    ("get", H + "dialogs/look/", OWNER),
    ("get", E, MEMBERS),
    ("post", E + "do/", OWNER, ATTACK),
    ("post", E + "odds/", OWNER, ATTACK),
    *[("get", E + dialog, GM) for dialog in ("scene/", "add/", "combatants/{foe}/")],
    ("get", E + "board/", GM),
    ("post", E + "board/", "400 403 403 403 404 401"),
    *[("get", E + part, MEMBERS) for part in ("board/pick/?to=1,1", "board/tiles/0/")],
    ("get", E + "board/pick/?tool=light&to=1,1", GM),
    ("get", E + "board/tiles/1/", HIDDEN),
    ("post", E + "board/ping/", PLAYERS, {"cell": "1,1"}),
    *[("get", place + "board/pin/?pin={pin}", GM) for place in (E, MAP)],
    *[("post", place + "board/pin/", GM, {"pin": "{pin}", "title": "x"}) for place in (E, MAP)],
    *[("get", dialog, GM) for dialog in (C + "maps/new/", MAP + "edit/", MAP + "tokens/?cell=1,1")],
    ("post", C + "maps/new/", GM, {"name": "x"}),
    *[("get", "maps/{unshown}/" + dialog, HIDDEN) for dialog in ("edit/", "tokens/")],
    ("get", MAP + "board/", GM),
    ("post", MAP + "board/", "400 403 403 403 404 401"),
    *[("get", MAP + part, MEMBERS) for part in ("board/pick/?to=1,1", "board/tiles/0/")],
    ("post", MAP + "board/ping/", PLAYERS, {"cell": "1,1"}),
    ("post", MAP + "do/", GM, {"type": "hold"}),
    *[("get", "maps/{unshown}/" + part, HIDDEN) for part in ("board/", "board/pick/?to=1,1")],
    ("post", "maps/{unshown}/do/", HIDDEN, {"type": "hold"}),
    ("post", C + "say/", PLAYERS, {"text": "hi"}),
    ("post", C + "say/", OWNER, {"text": "hi", "speaker": "character:{hero}"}),
    *[("post", C + "say/", GM, {"text": "hi", "speaker": speaker}) for speaker in ("narrator", "alias:x")],
    ("post", C + "typing/", PLAYERS, {"audience": "main"}),
    ("get", C + "lines/{revision}/", PLAYERS),
    ("get", C + "lines/{revision}/picture/", "404 404 404 404 404 401"),
    ("get", C + "read/", MEMBERS),
    ("post", C + "read/", MEMBERS, {"main": "1"}),
    *[("get", C + dialog, GM) for dialog in ("speakers/", "scenes/new/", "scenes/{scene}/")],
    *[("post", C + form, GM, {"title": "x"}) for form in ("scenes/new/", "scenes/{scene}/")],
    ("post", C + "scenes/backdrop/", "400 403 403 403 404 401"),
    *[("get", C + dialog, GM) for dialog in ("groups/", "groups/rejoin/")],
    ("post", C + "stage/do/", GM, SHOW),
    ("get", C + "sounds/", GM),
    ("post", C + "sounds/", "400 403 403 403 404 401"),
    *[("post", C + "sounds/{sound}/", GM, fields) for fields in ({"name": "x"}, {"_remove": "true"})],
    ("get", C + "sounds/{sound}/file/", HIDDEN),
    *[("get", page, MEMBERS) for page in (C + "notes/", C + "pictures/{image}/{signature}/", H + "palette/")],
    ("get", C + "pictures/{image}/wrong/", "404 404 404 404 404 401"),
    ("get", "characters/{foe}/palette/", GM),
    ("get", "pages/{secret}/readers/", HIDDEN),
    ("post", "pages/{secret}/readers/", HIDDEN, {"readers": "{jun}"}),
    ("get", P + "readers/", GM),
    ("post", P + "tables/0/roll/", PLAYERS),
    ("post", P + "tasks/0/", OWNER),
    *[("post", "pages/{secret}/" + part, HIDDEN) for part in ("tables/0/roll/", "tasks/0/")],
]
CARD_PAGES = [
    ("post", C + "cards/do/", OWNER, DRAW),
    ("get", C + "dialogs/deal/", PLAYERS),
    ("get", C + "cards/answer/{hero}/", OWNER),
]
CARD_API = [
    ("get", C + "cards/", MEMBERS),
    ("post", C + "cards/commands/", OWNER, DRAW),
    ("post", C + "cards/commands/", GM, {"type": "deal", "character": "{hero}"}),
]
K = C + "catalogue/"
PASTE, MISSION = {"text": "x\n力量1 敏捷1 耐力1"}, {"type": "add_mission", "name": "x", "reward": "1"}
LORD_GOD_PAGES = [
    *[("get", page, MEMBERS) for page in (K, K + "results/", K + "{ware}/", C + "film/")],
    *[("get", K + dialog, PLAYERS) for dialog in ("new/", "paste/")],
    ("post", K + "paste/", PLAYERS, PASTE),
    *[("get", page, GM) for page in (K + "foes/", K + "pack/", K + "{ware}/edit/", C + "film/return/")],
    *[("post", K + form, GM, PASTE) for form in ("foes/", "starter/", "{ware}/change/", "{ware}/remove/")],
    ("post", K + "pack/", "400 403 403 403 404 401"),
    ("get", K + "{secret}/", HIDDEN),
    ("get", K + "{proposal}/", "ok ok 404 404 404 401"),
    ("post", K + "{proposal}/change/", GM),
    ("post", K + "{proposal}/remove/", "ok ok 404 403 404 401"),
    ("post", C + "film/do/", GM, MISSION),
    *[(method, H + "fields/powers/p/", OWNER, {"name": "x"}) for method in ("get", "post")],
]
LORD_GOD_API = [
    *[("get", part, MEMBERS) for part in (K, K + "{ware}/", C + "film/")],
    *[("post", part, GM, PASTE) for part in (K, K + "foes/")],
    ("post", K + "proposals/", PLAYERS, PASTE),
    ("get", K + "pack/", GM),
    ("post", K + "pack/", "415 403 403 403 404 401"),
    ("get", K + "{secret}/", HIDDEN),
    *[(method, K + "{ware}/", GM) for method in ("patch", "delete")],
    *[(method, K + "{proposal}/", "ok ok 404 403 404 401") for method in ("patch", "delete")],
    ("post", C + "film/commands/", GM, MISSION),
]
R = C + "route/"
TRAVEL = {"type": "travel", "to": "{tower}"}
BUY = {"type": "buy_goods", "goods": "{goods}"}
ROUTE_PAGES = [
    ("post", R + "do/", GM, TRAVEL),
    ("post", R + "do/", PLAYERS, BUY),
    ("post", R + "plan/", MEMBERS, TRAVEL),
    ("post", R + "plan/", HIDDEN, {"to": "{lair}"}),
    *[("get", R + dialog, GM) for dialog in ("outfit/", "places/new/", "places/{town}/", "legs/{leg}/")],
    ("post", R + "places/{town}/", GM, {"name": "x"}),
    ("post", R + "picture/", "400 403 403 403 404 401"),
    ("get", R + "places/{town}/market/", MEMBERS),
    ("get", R + "places/{lair}/market/", HIDDEN),
    ("get", E + "loot/", GM),
    *[("get", H + dialog, OWNER) for dialog in ("growth/", "abilities/{ability}/")],
    ("get", H + "history/growth/", MEMBERS),
]
ROUTE_API = [
    *[("get", part, MEMBERS) for part in (R, R + "places/{town}/market/")],
    ("get", R + "places/{lair}/market/", HIDDEN),
    ("post", R + "commands/", GM, TRAVEL),
    ("post", R + "commands/", PLAYERS, BUY),
    ("post", R + "preview/", MEMBERS, TRAVEL),
    ("get", E + "loot/", GM),
]
V, M = "vault/{own}/", "server/people/{jun}/"
ONLY_MEI = "404 ok 404 404 404 401"
SERVER_OWNER = "404 404 404 404 ok 401"
BINNED = {"kind": "character", "id": "{binned}"}
UPKEEP_PAGES = [
    ("post", "vault/", SIGNED_IN, {"system": "alpha"}),
    *[(method, V + "bring/", ONLY_MEI, {"campaign": "{campaign}"}) for method in ("get", "post")],
    *[("get", page, ONLY_MEI) for page in ("characters/{own}/", V + "versions/", V + "versions/{version}/")],
    ("post", V + "versions/{version}/", ONLY_MEI),
    ("post", H + "keep/", OWNER),
    ("get", C + "bring/", PLAYERS),
    ("get", C + "leave/", MEMBERS),
    ("post", C + "leave/", "409 ok ok ok 404 401"),
    ("get", C + "storage/", PLAYERS),
    ("post", C + "storage/", "ok ok 404 403 404 401", BINNED | {"_act": "restore"}),
    ("post", C + "storage/", "ok 403 404 403 404 401", BINNED | {"_act": "erase"}),
    *[("post", C + form, GM) for form in ("archive/", "delete/")],
    *[("post", "campaigns/{deleted}/" + form, GM) for form in ("restore/", "erase/")],
    ("get", "campaigns/{deleted}/", "404 404 404 404 404 401"),
    ("post", C + "bots/", GM, {"name": "x"}),
    ("post", C + "bots/{bot}/link/", "409 ok ok 403 404 401", {"handle": "x"}),
    *[("get", "account/" + page, SIGNED_IN) for page in ("data/", "erase/")],
    ("get", "server/", SERVER_OWNER),
    *[("post", form, SERVER_OWNER) for form in (M, M + "link/")],
]
UPKEEP_API = [
    *[("get", part, SIGNED_IN) for part in ("me/", "me/data/", "me/offers/", "characters/", "vault/", "bin/")],
    ("post", "vault/", SIGNED_IN, {"system": "arcana", "name": "x"}),
    *[("get", V + part, ONLY_MEI) for part in ("", "versions/", "versions/{version}/")],
    *[("post", V + part, ONLY_MEI, {"campaign": "{campaign}"}) for part in ("bring/", "versions/{version}/")],
    ("post", H + "keep/", OWNER),
    ("patch", H, OWNER, {"metadata": {"x": "y"}}),
    ("delete", C, GM),
    *[("post", "campaigns/{deleted}/" + part, GM) for part in ("restore/", "erase/")],
    ("get", C + "storage/", GM),
    ("get", C + "bin/", PLAYERS),
    ("post", C + "bin/", OWNER, {"kind": "character", "id": "{archived}"}),
    ("post", C + "bin/restore/", "ok ok 404 403 404 401", BINNED),
    ("post", C + "bin/erase/", "ok 403 404 403 404 401", BINNED),
    ("get", C + "bots/", MEMBERS),
    ("post", C + "bots/", GM, {"name": "x"}),
    ("put", C + "bots/{bot}/link/", "409 ok ok 403 404 401", {"handle": "x"}),
    ("get", "server/", SERVER_OWNER),
    ("patch", M, SERVER_OWNER),
    ("post", M + "link/", SERVER_OWNER),
]

API = [
    *[("get", C + part, MEMBERS) for part in ("unread/", "away/")],
    ("post", C + "read/", MEMBERS, {"revision": 1}),
    ("post", C + "lines/", "415 415 415 403 404 401"),
    ("get", C + "lines/{revision}/picture/", "404 404 404 404 404 401"),
    ("get", C + "cards/", "404 404 404 404 404 401"),
    ("post", C + "cards/commands/", "404 404 404 404 404 401", DRAW),
    ("get", "schema/", PUBLIC),
    ("get", "docs/", PUBLIC),
    ("get", "nothing/", NO_SUCH),
    *[("get", "me/" + part, SIGNED_IN) for part in ("home/", "waiting/", "push/")],
    ("post", "me/push/key/", SIGNED_IN),
    ("delete", "me/push/none/", SIGNED_IN),
    ("post", "me/push/none/test/", "404 404 404 404 404 401"),
    *[(method, C + "discord/mention/", MEMBERS) for method in ("get", "delete")],
    ("get", C + "awaited/", GM),
    ("post", C + "awaited/{jun}/nudge/", "409 403 403 403 404 401"),
    ("get", "campaigns/", SIGNED_IN),
    ("post", "campaigns/", SIGNED_IN, {"name": "x", "system": "alpha"}),
    ("post", "invites/{code}/accept/", SIGNED_IN),
    *[
        ("get", C + part, MEMBERS)
        for part in ("", "members/", "log/", "events/", "ruleset/", "characters/", "encounters/")
    ],
    ("patch", C, GM, {"name": "x"}),
    ("patch", C + "members/{jun}/", GM, {"role": "gm"}),
    ("delete", C + "members/{jun}/", "ok 403 ok 403 404 401"),
    ("post", C + "members/{jun}/link/", "409 403 403 403 404 401"),
    ("post", C + "sign-in-links/", GM),
    ("get", C + "former-members/", GM),
    *[(method, C + "former-members/{former}/", GM, {"user": "{jun}"}) for method in ("post", "delete")],
    ("delete", P + "history/{version}/", GM),
    ("get", C + "invites/", GM),
    ("post", C + "invites/", GM),
    ("delete", C + "invites/{code}/", GM),
    ("post", C + "commands/", PLAYERS, SAY),
    ("post", C + "commands/", GM, {"type": "call_check", "stat": "INS"}),
    ("post", C + "characters/commands/", OWNER, DAMAGE | {"characters": ["{hero}"]}),
    ("post", C + "rolls/", PLAYERS, {"expression": "1d6"}),
    ("post", C + "undo/", OWNER, {"revision": "{revision}"}),
    ("get", C + "rewind/{revision}/", GM),
    *[(method, C + "draft/", PLAYERS) for method in ("get", "patch", "delete")],
    *[("post", f"{C}draft/{step}/", "400 400 400 403 404 401") for step in ("roll", "finish")],
    ("post", C + "draft/suggest/", PLAYERS),
    ("post", "characters/", PLAYERS, {"campaign": "{campaign}", "name": "x", "sheet": {"stats": STATS}}),
    ("post", "characters/", GM, {"campaign": "{campaign}", "name": "x", "npc": True, "sheet": {"stats": STATS}}),
    ("get", H, MEMBERS),
    ("patch", H, OWNER, {"name": "x"}),
    ("post", H + "commands/", OWNER, DAMAGE),
    ("post", H + "commands/", GM, DAMAGE | {"force": True}),
    ("post", H + "odds/", OWNER, CHECK),
    ("post", H + "hand-over-notes/", "404 403 403 403 404 401", {"notes": "0"}),
    ("get", H + "portrait/", MEMBERS),
    ("delete", H + "portrait/", OWNER),
    ("get", H + "breakdown/MOV/", MEMBERS),
    ("get", "characters/{foe}/breakdown/MOV/", GM),
    *[
        ("get", C + part, MEMBERS)
        for part in ("nights/", "replay/", "clock/", "stash/", "pages/", "handout/", "search/", "rules/")
    ],
    ("delete", C + "library/foes/rat/picture/", HIDDEN),
    *[(method, C + "house-rules/", GM) for method in ("get", "delete")],
    ("patch", C + "ruleset/", GM),
    *[("post", C + part, GM) for part in ("ruleset/preview/", "house-rules/preview/")],
    ("get", H + "updates/", MEMBERS),
    *[("post", C + part, GM, ADVANCE) for part in ("clock/commands/", "clock/preview/")],
    ("post", C + "stash/commands/", PLAYERS, {"type": "fund", "amount": 1}),
    ("post", C + "pages/", PLAYERS, {"title": "x"}),
    ("post", C + "pages/", GM, {"title": "x", "visibility": "gm"}),
    ("put", C + "handout/", GM),
    ("post", C + "images/", "415 415 415 403 404 401"),
    ("get", C + "images/{image}/", HIDDEN),
    *[("get", P + part, MEMBERS) for part in ("", "history/")],
    *[("get", "pages/{secret}/" + part, HIDDEN) for part in ("", "history/")],
    ("patch", P, OWNER, {"body": "x"}),
    ("post", P + "history/{version}/restore/", OWNER),
    ("post", E + "forecast/", GM, {"fights": 1}),
    ("post", C + "ruleset/comparison/", GM),
    ("post", C + "ruleset/comparison/fights/", GM, {"foe": "rat", "fights": 1}),
    *[(method, C + "discord/", GM) for method in ("get", "delete")],
    ("get", C + "export/", GM),
    ("get", C + "adventure/", GM),
    ("get", C + "adventures/", GM),
    *[("post", C + part, "415 403 403 403 404 401") for part in ("adventure/", "adventure-uploads/")],
    ("post", "adventure-uploads/", "415 415 415 415 415 401"),
    *ADVENTURES,
    ("post", "campaigns/import/", "415 415 415 415 415 401"),
    ("post", C + "imports/", "415 415 415 403 404 401"),
    *[("get", part, MEMBERS) for part in (C + "characters/export/csv/", H + "export/json/")],
    ("get", "characters/{foe}/export/ccfolia/", GM),
    *[(method, H + "link/", OWNER) for method in ("get", "post", "delete")],
    ("post", "encounters/", GM, {"campaign": "{campaign}", "name": "x"}),
    ("get", E, MEMBERS),
    ("post", E + "commands/", OWNER, ATTACK),
    ("post", E + "commands/", GM, {"type": "finish"}),
    ("post", E + "odds/", OWNER, ATTACK),
    *[("get", E + part, MEMBERS) for part in ("board/", "board/picture/")],
    ("post", E + "board/", "415 403 403 403 404 401"),
    ("post", E + "board/ping/", PLAYERS, {"cell": [1, 1]}),
    ("get", C + "maps/", MEMBERS),
    ("post", C + "maps/", GM, {"name": "x"}),
    *[("get", MAP + part, MEMBERS) for part in ("board/", "board/picture/")],
    ("get", "maps/{unshown}/board/", HIDDEN),
    ("post", MAP + "board/", "415 403 403 403 404 401"),
    ("post", MAP + "board/ping/", PLAYERS, {"cell": [1, 1]}),
    ("post", MAP + "commands/", GM, {"type": "hold"}),
    ("post", MAP + "preview/", "409 403 403 403 404 401", {"type": "move", "character": "{hero}", "to": [4, 3]}),
    *[(method, C + "scenes/", GM, {"title": "x"}) for method in ("get", "post")],
    *[("get", part, MEMBERS) for part in (C + "stage/", C + "pictures/{image}/{signature}/", H + "palette/")],
    ("get", C + "groups/", MEMBERS),
    ("post", C + "stage/commands/", GM, SHOW),
    ("post", C + "stage/commands/", GM, {"type": "play_sound", "sound": "{sound}"}),
    ("get", C + "sounds/", GM),
    ("post", C + "sounds/", "415 403 403 403 404 401"),
    *[(method, C + "sounds/{sound}/", GM, {"name": "x"}) for method in ("patch", "delete")],
    ("get", C + "sounds/{sound}/file/", HIDDEN),
    ("post", P + "tables/0/roll/", PLAYERS),
    ("post", "pages/{secret}/tables/0/roll/", HIDDEN),
]


def route_names(patterns):
    for pattern in patterns:
        yield from route_names(pattern.url_patterns) if isinstance(pattern, URLResolver) else [pattern.name]


def filled(value, names):
    if isinstance(value, dict):
        return {key: filled(each, names) for key, each in value.items()}
    if isinstance(value, list):
        return [filled(each, names) for each in value]
    return value.format_map(names) if isinstance(value, str) else value


def test_every_route_is_in_the_table():
    names = defaultdict(lambda: "1")
    paths = [f"/{row[1]}" for row in PAGES + CARD_PAGES + LORD_GOD_PAGES + ROUTE_PAGES + UPKEEP_PAGES]
    paths += [f"/api/v1/{row[1]}" for row in API + LORD_GOD_API + ROUTE_API + UPKEEP_API]
    listed = {resolve(filled(path, names).partition("?")[0]).url_name for path in paths}
    assert listed == set(route_names(get_resolver().url_patterns))


def as_page(person, method, path, body):
    client = Client()
    if person:
        client.cookies["alpha_session"] = person.browser.session.session_key
    return getattr(client, method)(f"/{path}", body or None, headers={"HX-Request": "true"})


def as_api(person, method, path, body):
    if person:
        return person.request(method, path, None if method == "get" else body)
    return getattr(Client(), method)(f"/api/v1/{path}")


@pytest.mark.parametrize(("send", "table"), [(as_page, PAGES), (as_api, API)], ids=["pages", "api"])
def test_each_route_answers_each_role_as_the_table_says(cast, send, table):
    hero, foe = lay(cast, (4, 4), (3, 4), map_file())
    upload(cast.mei, hero, picture())
    names = {"campaign": cast.id, "hero": hero, "foe": foe, "fight": cast.fight.split("/")[1], "code": cast.code}
    names |= {"jun": cast.jun.user.id, "revision": cast.revision}
    names["page"], names["secret"] = (
        each.post(f"{cast.campaign}pages/", title="x", body=NOTES)["id"] for each in (cast.mei, cast.gm)
    )
    names["version"] = cast.gm.get(f"pages/{names['page']}/history/")["results"][0]["id"]
    cast.mei.patch(f"pages/{names['page']}/", body=f"{NOTES} more")
    names["former"] = FormerMember.objects.create(campaign_id=cast.id, old_id="a" * 16, name="x").id
    names["image"] = cast.gm.upload(f"{cast.campaign}images/", picture()).json()["id"]
    names["sound"] = add_sound(cast)
    names["signature"] = pictures.address(cast.id, names["image"]).split("/")[-2]
    names["scene"] = cast.gm.post(f"{cast.campaign}scenes/", title="x")["id"]
    names["map"] = cast.gm.get(f"{cast.campaign}maps/")["results"][0]["id"]
    names["pin"] = cast.step("add_pin", cell=[1, 1], title="x")["pin"]
    names["unshown"] = cast.gm.post(f"{cast.campaign}maps/", name="x")["id"]
    assert wrong_answers(cast, send, table, names) == []


@pytest.mark.parametrize(("send", "table"), [(as_page, CARD_PAGES), (as_api, CARD_API)], ids=["pages", "api"])
def test_so_does_each_route_of_the_card_table(db, send, table):
    cast = Cast("arcana")
    hero = cast.hero(cast.mei)
    cast.gm.do(cast.campaign, "call_check", skill="acting", values=[7])
    assert wrong_answers(cast, send, table, {"campaign": cast.id, "hero": hero}) == []


@pytest.mark.parametrize(("send", "table"), [(as_page, LORD_GOD_PAGES), (as_api, LORD_GOD_API)], ids=["pages", "api"])
def test_so_does_each_route_of_the_catalogue_and_the_film(db, send, table):
    cast = Cast("infinity")
    names = {"campaign": cast.id, "hero": cast.make({"powers": [{"id": "p", "name": "x"}]}, cast.mei)}
    for name, author in (("ware", cast.gm), ("secret", cast.gm), ("proposal", cast.mei)):
        added = author.post(f"{cast.campaign}catalogue/proposals/", text=name, secret=name == "secret")
        names[name] = added["entries"][0]["id"]
    cast.gm.do(f"{cast.campaign}film/", "begin_film", title="x")
    assert wrong_answers(cast, send, table, names) == []


@pytest.mark.parametrize(("send", "table"), [(as_page, ROUTE_PAGES), (as_api, ROUTE_API)], ids=["pages", "api"])
def test_so_does_each_route_of_an_expedition(cast, send, table):
    names, route = {"campaign": cast.id, "hero": cast.hero(cast.mei)}, f"{cast.campaign}route/"
    for name in ("town", "tower", "lair"):
        names |= {name: cast.gm.do(route, "add_place", name=name, x=1, y=1, secret=name == "lair")["place"]}
    names |= cast.gm.do(route, "add_leg", between=[names["town"], names["tower"]], minutes=5)
    names |= cast.gm.do(route, "list_goods", place=names["town"], name="x", price=0)
    names["ability"] = cast.mei.do(f"characters/{names['hero']}/", "add_row", rows="abilities", template="venom")["row"]
    cast.prepare()
    assert wrong_answers(cast, send, table, names | {"fight": cast.fight.split("/")[1]}) == []


@pytest.mark.parametrize(("send", "table"), [(as_page, UPKEEP_PAGES), (as_api, UPKEEP_API)], ids=["pages", "api"])
def test_so_does_each_route_of_the_vault_the_bin_bots_and_the_servers_owner(cast, send, table):
    User.objects.filter(id=cast.outsider.user.id).update(owner=True)
    names = {"campaign": cast.id, "deleted": Cast().id, "jun": cast.jun.user.id, "bot": Bot(cast, cast.jun).id}
    names |= {name: cast.hero(cast.mei) for name in ("hero", "archived", "binned")}
    for name in ("first", "second"):
        cast.mei.patch(at(names["archived"]), name=name)
        names["own"] = cast.mei.post(f"{at(names['archived'])}keep/")["id"]
    names["version"] = cast.mei.get(f"vault/{names['own']}/versions/")["results"][0]["id"]
    for name in ("archived", "binned"):
        cast.mei.do(at(names[name]), "archive")
    cast.mei.post(f"{cast.campaign}bin/", **filled(BINNED, names))
    cast.gm.request("delete", f"campaigns/{names['deleted']}/")
    assert wrong_answers(cast, send, table, names) == []


def wrong_answers(cast, send, table, names):
    # Everyone signs in first, so that their sessions outlast each rollback.
    for role in ROLES:
        if role != "nobody":
            assert getattr(cast, role).browser.session.session_key
    wrong = []
    for method, path, expected, *body in table:
        answers = []
        for role in ROLES:
            with transaction.atomic():
                status = send(
                    getattr(cast, role, None), method, filled(path, names), filled(body[0] if body else {}, names)
                ).status_code
                transaction.set_rollback(True)
            answers.append("ok" if status < 400 else str(status))
        if " ".join(answers) != expected:
            wrong.append((method, path, " ".join(answers)))
    return wrong
