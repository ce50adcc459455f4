"""A `/play` battle, where the referee does what a GM would: it teaches, offers moves, and calls the end."""

from dataclasses import dataclass, replace

from bot.referee.declaring.declare import button_id
from bot.referee.documents import Document, Letter
from bot.referee.messages import LABEL_LENGTH, Button
from bot.referee.sitting import Sitting
from bot.referee.turns.buttons import battle_mark, stamp
from bot.referee.words import errors, wording
from bot.referee.words.text import bold
from bot.scenarios import scenarios
from bot.scenes.choices import spoken
from rules.battle import turns
from rules.battle.events import StatusSet
from rules.battle.parts.games import HOUSE, HostedGame
from rules.battle.parts.goals import Victory
from rules.battle.state import Battle
from rules.battle.units import Person, Unit
from rules.battle.view import View, side_view
from rules.names import capitalised, clipped
from rules.opponent.choices import Alternative, choices_for

_HARDER, _EASIER = {"easy": "normal", "normal": "hard"}, {"normal": "easy", "hard": "normal"}


@dataclass(frozen=True)
class Offer:
    """The orders on a post's buttons, for a unit that had made so many `moves`."""

    unit: str
    moves: int
    orders: tuple[str, ...]


OFFER: Document[Offer] = Document(Offer)


def is_forfeit(battle: Battle) -> bool:
    """Whether the lead unit has left play for no goal, with the game still on."""
    if battle.game is None or battle.victory:
        return False
    lead = battle.unit(battle.game.lead)
    return not (lead.active or any(lead.id in goal.done for goal in battle.goals if goal.side == lead.side))


def end(sitting: Sitting, replay_to: tuple[int, int] | None = None) -> None:
    """Its last post has the buttons to play on, and the replay if a side has won."""
    battle = sitting.battle
    assert battle.game is not None
    sitting.emit(StatusSet("ended", sitting.now))
    every, difficulty = scenarios(), battle.options.difficulty
    this = next((number for number, each in enumerate(every) if each.name == battle.game.scenario), 0)
    again, following = (
        button_id("again", battle_mark(sitting), every[number % len(every)].system, difficulty)
        for number in (this, this + 1)
    )
    buttons = (Button("Play again", again, "primary"), Button("Next scenario", following))
    sitting.post.buttons, sitting.post.with_map = [] if battle.victory else [*buttons], True
    if battle.victory:
        text = f"{_verdict(battle, battle.game, battle.victory)} Here is the replay."
        sitting.post.letters.append((None, Letter(text, buttons=(buttons,), replay_to=replay_to)))


def _verdict(battle: Battle, game: HostedGame, victory: Victory) -> str:
    won, level = game.side_among(battle.units) in victory.sides, battle.options.difficulty
    result = "**You lose**" if not won else "It is a draw" if victory.sides[1:] else "**You win**"
    other = (_HARDER if won else _EASIER).get(level)
    return f"{result}, at {level}." + f" `/play difficulty:{other}` is {'harder' if won else 'easier'}." * bool(other)


def let_go(sitting: Sitting, person: Person, why: str) -> None:
    """The battle ends without its host. A friend's units go back to `auto`. `why` begins the sentence."""
    battle = sitting.battle
    if battle.is_host(person.id):
        sitting.tell(f"🏁 {why}, so {bold(battle.name)} has ended.")
        end(sitting)
    elif theirs := [unit for unit in battle.units if unit.owner.id == person.id]:
        for unit in theirs:
            sitting.change(unit, owner=HOUSE, claimable=True, vouched=True, queued=None, cancelled="")
        sitting.tell(f"{why}, so {wording.are(theirs)} back on `auto`, and free to claim.")


async def guide(sitting: Sitting) -> None:
    """Teach the next rule as a round comes, and offer moves to the first unit that is waited for."""
    battle = sitting.battle
    if battle.game is None or not (sitting.post.with_map or sitting.post.pings):
        return
    lessons = next((each.play.lessons for each in scenarios() if each.name == battle.game.scenario), ())
    if battle.turns.moment != sitting.turns_at_start.moment and battle.game.lead in battle.turns.due:
        for lesson in lessons[battle.turns.round - 1 : battle.turns.round]:
            sitting.call_out(f"💡 {lesson}", ())
    if waiting := [unit for unit in turns.waiting(battle) if battle.player(unit)]:
        unit = next((each for each in waiting if each.id == battle.game.lead), waiting[0])
        try:
            await _offer(sitting, unit, by_name=len(waiting) > 1)
        except Exception as error:  # Plan still works
            errors.report(error)


async def _offer(sitting: Sitting, unit: Unit, *, by_name: bool) -> None:
    view = side_view(sitting.battle, unit.side)
    choices = await sitting.think(choices_for, view, unit.id)
    offer = Offer(unit.id, unit.moves, tuple(each.course.order or "hold" for each in choices))
    battle = sitting.stored.id if sitting.stored else None
    draft = await sitting.store.drafts.add(OFFER.write(offer), sitting.now, battle=battle)
    for number, each in enumerate(choices, 1):
        label = f"{number}. {f'{unit.name}: ' * by_name}{_label(view, each)}"
        button = Button(clipped(label, LABEL_LENGTH), button_id("choice", stamp(sitting), draft.id, number), "primary")
        warnings = ("enemies could catch it there",) * each.exposed
        sitting.post.choices.append((button, replace(each.course, plot=None, notes=warnings)))


def _label(view: View, choice: Alternative) -> str:
    """Short enough for a phone. The map shows the facing."""
    unit = wording.at_end(view, choice.course)
    where, at = wording.place(view, unit).removeprefix("at ").partition(", facing")[0], view.standing(unit).at
    moves = unit.pose != choice.course.piece.pose and len(choice.course.path) > 1
    words = capitalised(choice.deed) or f"{'To' if moves else 'Stay at'} {where.replace(at, spoken(at), 1)}"
    return words + " (fastest)" * (choice.fastest and not choice.deed) + " ⚠️" * choice.exposed
