"""/my forget."""

from bot.archive import forgetting
from bot.referee.declaring.declare import Needs, button_id, command, press
from bot.referee.messages import Button, Reply
from bot.referee.table import Table
from rules.names import counted


@command("my forget", "", needs=Needs.NOTHING)
async def ask_to_forget(table: Table) -> Reply:
    """Delete everything that Wingover keeps about you."""
    battles = counted(len(await table.store.erase.battles_of(table.person.id)), "battle")
    text = (
        f"This deletes your settings, and takes your name, your id and what your units said out of {battles}, "
        "in every server. **It cannot be undone.**\n"
        "You leave any battle that is under way, and your units go to its GM. If you are its only GM, they wait until "
        "a member with Manage Server names another. A /play battle that you started ends.\n"
        "Messages already in Discord stay there."
    )
    confirm = Button("Confirm", button_id("forget", in_place=True), "danger")
    return Reply(text, buttons=((confirm,),), facts={"confirm": True})


@press("forget")
async def forget(table: Table) -> Reply:
    battles = counted(await forgetting.forget(table.services, table.person), "battle")
    return Reply(f"Done. Your settings are deleted, and you are gone from {battles}.")
