"""The pages of `/help` that are the same in every battle, but for what they say of facing."""

_TURNS = """\
**Turns**
You are pinged when it is your turn. A move ends it, unless turns end by hand, with `/done`, as they do on foot.
- `sides`: one side moves all its units, in any order, then the next side.
- `initiative`: one unit at a time.
- `popcorn`: one unit at a time, and whoever ends a turn picks the next. See `/help topic:the order`.
- `simultaneous`: everyone seals an order, and all are flown together.
- `free`: anyone moves at any time.

**When life gets in the way**
- `/queue` leaves an order for when your turn comes.
- `/my away` holds your units while you are busy or on holiday, or leaves them to a friend or to `auto`.
- `/catchup` shows what you missed.
- `/my settings` sets quiet hours and DMs.
- If you miss a deadline, your units hold.
- `/undo` takes back a move, if it rolled no dice and no other side has acted."""

_THE_ORDER = """\
**The order of turns**
- `/initiative value:17` gives your own roll. The stat `init` may be a number or dice, and may end in `adv`.
- `/delay` lets the next unit go first, or waits until `after` another. You keep the new place.
- `/ready` ends your turn with a note of what you wait for. Until your next turn you may `/move` once, out of turn.
- `/unit add` with `with` summons a unit, which shares its summoner's side and turn. `/unit remove` dismisses it.
- In `popcorn`, press **Pick next** or use `/next`, in your turn or just after. If nobody picks, it is the first who \
has not acted.
- A rider has no turn, and nobody waits for it. It may `leave` or `/hit` in its side's turn, or its mount's.

**For the GM**
- `/gm initiative name:Lair value:20` adds a place with no token. You are pinged when it comes.
- Units added with `count` share one roll, and `hp:2d6` is rolled for each.
- `/battle set` has `group_initiative` and `riders`."""

_FINDING_THE_WAY = """\
**Finding the way**
You need not count cells. Say where you want to be, and I work out the turns.
- `/move order:to D7`, or `to Dragon` to end next to it, or `to behind Dragon`.
- `/plan` shows any order first, even out of turn. With no order it opens a pad of buttons.
- `/reach` shows everywhere you can end, and `/threats` where each enemy can.
- `/route` plots a course over several rounds.
- `/queue order:chase Dragon`, or `flee Dragon`, goes on by itself each round.
- `auto` lets me choose the move. `guard Gate` keeps enemies from a place, and `escort Thorn` from a unit. Each works \
for a whole side too, in `/plan`, `/move` and `/queue`.
- `/range` measures the distance between two things.

To leave the map, go to its edge and end your order with `exit`."""

_SIGHT = """\
**Sight and cover**
I work these out from the map, with its heights, so you need not wait for the GM.
- `/look` shows what your unit sees, and lists each unit in sight with its range, arc and cover.
- `/range` says whether one unit sees another, what cover it has, who is between and who flanks. Give a cell as \
`from` to try a place before you go there.
- Walls, closed doors and high ground block sight. Windows and units do not.
- A unit sees as far as its `sight` stat, or else the battle's. `darkvision` only ever lengthens that.
- In zones you see all of your own zone, and into the next as far as your `sight`: in plain Fate, all of it.

For darkness, the GM gives the battle a short `sight` with `/battle set`. `cover` and `flanking` are there too."""

_FOG = """\
**Fog and exploring**
Under fog the map shows only what your side knows. The dark is unexplored, dim ground is as you last saw it, and a \
**?** marks where a unit was last seen.
- While no enemy is awake there are no turns. `to D7` goes any distance over known ground, and `follow Brann` keeps \
you with a leader.
- To go into the dark, type steps, like `e 2, open, e 3`. Whatever is there cuts them short.
- A move stops where it first shows a new enemy. A fight starts, and you keep the movement that you had left.
- A move that showed anything new cannot be undone.

**For the GM**
- `/battle set option:fog value:sight` lets units explore by themselves. With `manual`, you show each part.
- `/fog reveal cells:room E6` shows a room, and `/fog hide` takes cells back.
- Your units sleep until they are seen, and then you are pinged. `/gm sleep` puts one back to sleep.
- Your own `/map` shows everything, with stripes over what the players have not explored."""

_AREAS = """\
**Areas**
`/aim` shows you, in private, whom a shape would catch. Walls stop it, and altitude counts.
- `shape:burst 2 at:E6`, or `shape:20 ft sphere`, goes at a cell or a unit.
- `shape:cone 3 toward:NE` and `shape:line 6 toward:Orc` start from your unit.
- `shape:cube 3 at:E6` has that cell at its top left, and `shape:cells at:B2:D4 F7` is just those cells.
- `shape:aura 1` goes around your unit, and moves with it.
- In zones an area is a whole zone: `shape:zone at:Yard`.

`/area add` leaves one on the map, with a `name` and for some `rounds` if you like. I then say who enters or leaves \
it, and who starts a turn in it. Its `effect` may be:
- `difficult`: it slows those on the ground.
- `obscuring`: nobody sees into it, out of it or through it.
- `hazard`: going in needs Confirm, and `to` goes round.

`/area remove` takes off one of yours. The GM can remove any."""

_WINNING = """\
**Markers, goals and winning**
A marker is a named place or thing on the map. A side wins when any one of its goals is met.
- `/goal list` says how each side wins. The 🎯 line of each turn post keeps the score.
- `to Gate` goes to a marker, and off the map by it if that is your goal. End a move on a loose one to pick it up.
- `/plan` says when a move would win, or leave you caught. A caught unit is down, and drops what it carries.

**For the GM**
- Before the battle begins, **Goals** on the set-up panel adds markers and goals by menus.
- `/marker add name:Gate at:east edge 7-13`, or cells, or a place in a zone. With `carried`, it can be picked up.
- `/goal add` takes a `side` and a `kind`: `reach` or `hold` a `marker`, `catch` or `defeat` some `units`, or \
`survive` some `rounds`.
- A catch is judged as the round ends, by `range`, `catchers` and `busy`; or give it a `roll`, and I make that.
- After a win the battle goes on until you tap **End**. `/undo` and `/gm rewind` take a win back."""

_ATTACKS = """\
**Attacks and hit points**
I roll no attack and know no armour class. To attack, shoot or cast a spell, roll as you always do, and then use `/hit`.
- `/range` gives the distance and cover, and `/roll` the dice.
- `/unit edit attacks:cannon 6 port starboard; ballista 10 fore` gives a unit its attacks: a name, a range and any arcs.
- `/look` and `/plan` say what bears on whom. `/reach target:Raider` marks where an attack would.
- `/move order:to attack Raider`, or `to attack Raider with cannon`, goes there by the cheapest safe way.
- `/unit edit hp:-5` takes damage, `hp:+3` heals, and `hp:12/20` sets both numbers.
- `conditions:prone, stunned 2 rounds` adds conditions, and `conditions:-prone` removes one.
- `down:True` takes a dead or beaten unit out of the turns.

Other sides see your hit points only roughly."""

_HITTING = """\
**Hitting and healing**
Press **Hit** under the map, pick a target and type the damage. It works out of turn too.
- `/hit unit:Orc damage:2d6+3 conditions:prone` does more. `unit` may be a group, or an area's name.
- `half:Goblin 2` names those who saved: half the damage, and nothing else.
- `push:2` and `pull:10 ft` go straight. Add `to:G7` to choose the cell, as `slide:2` must. Walls and units stop \
them, and a walker falls off an edge.
- `/aim` has a button that hits all those caught.
- `/heal unit:Osric amount:8` heals, or with `temporary:True` gives temporary hit points.
- At 0 a GM's unit is down, and a player's is dying. Healing ends either, and leaves it prone.

`/undo` takes back a hit that rolled no dice, and a GM's button on the post takes back any. With \
`/battle set option:trust value:gm`, each waits for a GM."""

_CONDITIONS = """\
**Conditions and counters**
Give them with `/hit` or `/unit edit`, like `conditions:prone, slowed 2 rounds`. `-prone` removes one.
- `immobilized`, `grappled`, `grabbed`, `restrained`: it cannot move, but can `teleport` and be pushed.
- `stunned`, `paralyzed`, `petrified`, `unconscious`, `dying`: the same, and it cannot act.
- `incapacitated`: it cannot act, so it neither flanks nor attacks. A vehicle can only `/hold`.
- `slowed`: half speed, or in 4e and cubes speed 2. In pf2e it costs actions, as `stunned` does.
- `prone`: on foot and in cubes it crawls until it orders `stand`, and a flier falls.
- `exhaustion`: in 5e it takes speed.
- `surprised`: in 4e and 5e's 2014 edition it loses its next turn.
- `no reaction`, `blinded`: on foot, it cannot be provoked.
Any other word is a label. The stat `speed_mod` adds to a unit's move.

**How long**
`2 rounds`, `1 minute`, `save ends`, `until end of Vex's next turn` or `until start of my next turn`. A bare number \
is rounds, but after `exhaustion`, `ongoing` and pf2e's valued conditions it is a value. \
Your ping lists your conditions and the saves you owe.

**Counters**
No round changes `ammo=12` or `death saves=1/3`. `ammo=-1` is one fewer, and `ammo=+5` five more.

With `/battle set option:conditions value:off`, all are only labels."""

_ASPECTS = """\
**Aspects**
In a zones battle, anyone who plays a unit keeps the aspects up to date, in or out of turn.
- `/aspect add name:On fire on:Yard` puts one on a zone, and `on:Ogre` on any unit that you know of.
- `/aspect remove name:On fire` takes it off, and `/undo` takes back either.
- The map, `/status` and `/unit show` list them. They change no move: for that, use `/hit` with `conditions`.
- Under fog, a zone must be in sight.

For zones as Fate Core plays them, the GM uses `/battle set option:zone_rules value:plain`."""

_DICE = """\
**Dice**
`/roll` posts every face, and the battle's log keeps it. With `secret:True`, only you and the GMs see it.
- `d20+5`, `d8+2d6`, `2*(d6+1)`, `8d6/2`: each division rounds down
- `d20+5 adv`, `d20+5 dis`: advantage and disadvantage, which roll `2d20kh1` and `2d20kl1`
- `8d6 [fire] + 2 at the ogre`: a label, and a comment at the end
- `4d6kh3` or `4d6k3`, `2d20kl1`: keep the highest, or the lowest. `(d8, d6)kh1` keeps the better roll
- `4d6dl1`, `4d6dh1`: drop the lowest, or the highest. `4d6p1` drops every 1
- `2d6ro1`, `2d6rr1`: reroll 1s once, or until none is left
- `d6!`, `d10e9`: explode on the highest face, or on 9. `d6ra6` adds one die at most
- `8d6mi2`, `8d6ma5`: each die counts at least 2, or at most 5
- After `k`, `p`, `ro`, `rr`, `ra` or `e`, pick dice with `<3`, `>4`, `h2` (highest two) or `l1`
- `d20+5 >= 15` gives 1 or 0, and `d100 % 10` the remainder
- `4dF`: Fate dice
- `d%`: 1 to 100
- `2D`, `1Dx10`, `d66`: six-sided dice, as Traveller writes them

A move that needs dice shows you its odds first. Nothing is rolled until you press Confirm."""

_SETTING_UP = """\
**Running a battle**
1. `/battle new` in a channel or thread makes you its GM. Its buttons do steps 2 to 4 with nothing to type.
2. Draw the map with `/terrain` or `/zone grid`, or upload one with `/battle background`. `/wall add` draws \
thin walls, doors and windows.
3. `/unit party` and `/unit monsters` each add a whole side, and `/unit add` one kind of unit. Players can add their \
own, or take one with `/unit claim`.
4. `/battle begin`. From then on I post each move and ping whoever is next. **Auto** plans all your monsters' moves.
5. You decide who wins, or give the sides goals: see `/help topic:winning`. `/battle end` closes the battle.

`/battle set` changes deadlines, turns and house rules. Everything under `/gm` overrides the rules, and `/undo` takes \
back your last edit."""

_PRIVACY = """\
**Secrets and privacy**
- Only you see my answers. The channel sees the moves that you make.
- A hidden unit is known to the GMs, its owner and its side, until someone runs into it or the GM reveals it.
- Queued and sealed orders stay secret from other sides until they are flown.
- I cannot read your messages. I keep your Discord id and name, your settings, and the battles.
- `/battle export` gives you a copy of a battle, and `/my forget` deletes your data in every server."""

PAGES = {
    "finding the way": _FINDING_THE_WAY,
    "sight": _SIGHT,
    "fog": _FOG,
    "areas": _AREAS,
    "winning": _WINNING,
    "turns": _TURNS,
    "the order": _THE_ORDER,
    "attacks": _ATTACKS,
    "hitting": _HITTING,
    "conditions": _CONDITIONS,
    "aspects": _ASPECTS,
    "dice": _DICE,
    "setting up": _SETTING_UP,
    "privacy": _PRIVACY,
}

_WITHOUT_FACING = {
    "I work out the turns": "I work out the steps",
    ", or `to behind Dragon`": "",
    "range, arc and cover": "range, direction and cover",
    "cannon 6 port starboard; ballista 10 fore": "sword 5; bow 20",
    "a name, a range and any arcs": "a name and a range",
}


def without_facing(page: str) -> str:
    """The page for a game in which nobody has a front."""
    for passage, instead in _WITHOUT_FACING.items():
        page = page.replace(passage, instead)
    return page
