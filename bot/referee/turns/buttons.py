"""The buttons of a turn post. Each carries a stamp of the turn, and works for as long as that turn lasts."""

from bot.referee.declaring.declare import button_id
from bot.referee.messages import Button
from bot.referee.sitting import Sitting
from rules.battle import turns
from rules.refusal import Refusal

MOVED_ON = Refusal("stale", "The battle has moved on since that button was made. Use the newest post, or /status.")
# It only shows the GM's panel, so it needs no mark, and can be posted before the battle has an id.
SET_UP = Button("Set up", button_id("set up"), "primary")


def battle_mark(sitting: Sitting) -> str:
    """Tells this battle from the channel's earlier ones. An import's or a game's first post comes before its id."""
    if game := sitting.battle.game:
        return f"g{game.started:%y%j%H%M%S%f}"[:-3]
    if imported := sitting.battle.imported_at:
        return f"i{imported:%y%j%H%M%S}"
    return str(sitting.stored.id if sitting.stored else 0)


def stamp(sitting: Sitting) -> str:
    """Made of public facts alone, so that nothing a hidden unit does makes a button stale."""
    battle = sitting.battle
    moment = (battle.moves,) if battle.turn_mode == "free" else battle.turns.moment
    return "-".join(map(str, (battle_mark(sitting), battle.rewinds, *moment)))


def require_fresh(sitting: Sitting, made_at: str) -> None:
    if not sitting.has_battle or sitting.battle.status == "ended" or made_at != stamp(sitting):
        raise MOVED_ON


def is_under_way(sitting: Sitting, mark: str) -> bool:
    """Whether the battle with that mark is the channel's, and has not ended."""
    return sitting.has_battle and sitting.battle.status != "ended" and mark == battle_mark(sitting)


def require_same_battle(sitting: Sitting, mark: str) -> None:
    """For buttons that last as long as their battle."""
    if not is_under_way(sitting, mark):
        raise Refusal("stale", "That button's battle has ended, or moved to a thread. /status shows what is here now.")


def join_button(sitting: Sitting) -> Button:
    return Button("Join", button_id("join", battle_mark(sitting)), "success")


def turn_buttons(sitting: Sitting) -> tuple[Button, ...]:
    battle, at = sitting.battle, stamp(sitting)
    if battle.status != "running":
        return ()
    if battle.game:
        plain = (Button(name.capitalize(), button_id(name, at)) for name in ("plan", "reach", "hold"))
        return (*plain, *claim_button(sitting), Button("End", button_id("give up", battle_mark(sitting))))
    done = (
        [Button("Done", button_id("done", at))]
        if sitting.public_view.ends_by_hand or sitting.public_view.turns.underway
        else []
    )
    return (
        Button("Plan", button_id("plan", at), "primary"),
        Button("Reach", button_id("reach", at)),
        Button("Hit", button_id("hit", battle_mark(sitting))),
        Button("Hold", button_id("hold", at)),
        *done,
        *([Button("Pick next", button_id("next", at))] if battle.turn_mode == "popcorn" else []),
        Button("Undo", button_id("undo", at, battle.moves)),
        *([Button("Auto", button_id("auto", at))] if _monsters_are_due(sitting) else []),
    )


def _monsters_are_due(sitting: Sitting) -> bool:
    """As far as the channel knows."""
    battle = sitting.battle
    seen = (unit for unit in turns.waiting(battle) if not unit.hidden)
    return battle.turn_mode != "free" and any(map(battle.gm_keeps, seen))


def claim_button(sitting: Sitting) -> list[Button]:
    if any(unit.claimable and unit.active and sitting.is_public(unit) for unit in sitting.battle.units):
        return [Button("Claim a unit", button_id("claim", battle_mark(sitting)), "success")]
    return []
