"""A fight, played through nothing but the package that openapi-python-client has written."""

import sys

from generated import AuthenticatedClient, models
from generated.api.characters import create_character, get_character
from generated.api.encounters import command_encounter, create_encounter, get_encounter

site, token, campaign = sys.argv[1:]
client = AuthenticatedClient(site, token, raise_on_unexpected_status=True, httpx_args={"trust_env": False})
stats = dict.fromkeys(("PHY", "AGI", "DEX", "VIT", "MND", "RSN", "SOC", "INS", "BLESS"), 12)
sheet = models.NewCharacterSheet.from_dict({"stats": stats})
hero, foe = (
    create_character.sync(client=client, body=models.NewCharacter(campaign, name, npc, sheet)).id
    for name, npc in (("Hero", False), ("Brute", True))
)
fight = create_encounter.sync(client=client, body=models.NewEncounter("Ambush", campaign)).id


def send(command):
    answer = command_encounter.sync(fight, client=client, body=command)
    assert isinstance(answer, models.Answer), answer
    return answer


for character, total in ((hero, 20), (foe, 10)):
    send(models.Join(character, side=character))
    send(models.SetInitiative(character, total))
send(models.Start())
for character in get_encounter.sync(fight, client=client).to_declare:
    send(models.Declare("steady", character))
assert send(models.AlphaAttack(hero, foe, damage="3", hit=True, location="torso")).roll.line
send(models.EndTurn(character=hero))
send(models.Finish())
assert get_character.sync(foe, client=client).sheet.damage == 3
