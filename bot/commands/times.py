"""Durations, dates, time zones and hours as people type them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

import pytimeparse2
from dateutil import parser
from dateutil.relativedelta import relativedelta

from bot.referee.text import counted
from rules.names import fold, listed, pick, quoted
from rules.refusal import Code, Refusal

SHORTEST = timedelta(minutes=1)
LONGEST = timedelta(days=366)
OFF = frozenset({"off", "none", "no", "never", "0"})

_OFFSET = re.compile(r"(?:utc|gmt)? ?(?P<sign>[+-]) ?(?P<hours>\d{1,2})(?::?00)?")
_HOUR = re.compile(r"(?P<hour>\d{1,2})(?:[:.h]?(?P<minute>\d\d))?h? ?(?:(?P<half>[ap])\.?m\.?)?")
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
# What people call their zone. Those who say EST keep summer time too, so each name stands for a city.
_ZONE_NAMES = {
    "America/New_York": ("et", "est", "edt"),
    "America/Chicago": ("ct", "cdt"),
    "America/Denver": ("mt", "mst", "mdt"),
    "America/Los_Angeles": ("pt", "pst", "pdt"),
    "Europe/London": ("uk", "bst"),
    "Europe/Berlin": ("cet", "cest"),
    "Europe/Athens": ("eet", "eest"),
    "Asia/Kolkata": ("india", "utc+5:30", "gmt+5:30"),
    "Asia/Tokyo": ("japan", "jst"),
    "Australia/Sydney": ("aest", "aedt"),
}
_STAMP = re.compile(r"<t:(\d{1,11})(?::\w)?>")


def _duration(text: str) -> timedelta | None:
    typed = re.sub(r"^(?:in|for|every) ", "", fold(text))
    typed = re.sub(r"(?<=\d),(?=\d\d?(?!\d))", ".", re.sub(r"\ban? ", "1 ", typed).replace(" and ", " "))
    typed = " ".join(str(_COUNTS.index(word) + 1) if word in _COUNTS else word for word in typed.split())
    if ":" in typed or not re.search(r"[a-z]", typed):  # 1:30 could be hours or minutes, and 36 anything
        return None
    seconds = pytimeparse2.parse(typed)
    return None if seconds is None else timedelta(seconds=min(max(seconds, 0), 2 * LONGEST.total_seconds()))


def read_duration(text: str, what: str) -> timedelta:
    duration = _duration(text)
    if duration is None:
        code: Code = "ambiguous" if re.fullmatch(r"[\d.:]+", text.strip()) else "unreadable"
        raise Refusal(
            code, f"{what} needs a length of time with its unit, like 36h, 2 days or 1d 12h, not {quoted(text)}."
        )
    if not SHORTEST <= duration <= LONGEST:
        raise Refusal("limit", f"{what} must be between a minute and a year, and {quoted(text)} is not.")
    return duration


def spelled(duration: timedelta) -> str:
    hours, minutes = divmod(duration.seconds // 60, 60)
    parts = zip((duration.days, hours, minutes), ("day", "hour", "minute"), strict=True)
    return " ".join(counted(count, unit) for count, unit in parts if count)


def read_moment(text: str, now: datetime, timezone: str) -> datetime:
    """A date, a weekday or a length of time from now. A date without a time means the start of that day."""
    if stamp := _STAMP.fullmatch(text):
        moment = datetime.fromtimestamp(int(stamp[1]), UTC)
    elif _duration(text) is not None:
        moment = now + read_duration(text, "until")
    else:
        moment = _date(text, now.astimezone(ZoneInfo(timezone))).astimezone(UTC)
    if not now < moment <= now + LONGEST:
        raise Refusal("illegal", f"{quoted(text)} is {moment:%d %B %Y}. It must be in the coming year.")
    return moment


def _date(text: str, now: datetime) -> datetime:
    """Where day-first and month-first readings differ, the player is asked."""
    typed = re.sub(r"^(?:(?:until|till|next|this|on|the) )+", "", fold(text))
    for word, later in (("tomorrow", timedelta(1)), ("week", timedelta(7)), ("month", relativedelta(months=1, day=1))):
        typed = re.sub(rf"^{word}\b", f"{now + later:%d %B %Y}", typed)
    if parser.parserinfo().month(typed):
        typed = f"1 {typed}"
    typed = re.sub(r"^(\d\d?)\.(\d\d?)\.?$", r"\1/\2", typed)
    readings = set()
    for day_first in () if typed.isdigit() else (False,) if re.match(r"\d{4}", typed) else (True, False):
        with suppress(ValueError, ArithmeticError):
            readings.add(_next_such(typed, now, day_first=day_first))
    if not readings:
        raise Refusal("unreadable", f"I cannot read {quoted(text)} as a date. Try 3 days, Friday or 14 March.")
    if len(readings) > 1:
        either = listed((f"{each.day} {each:%B}" for each in sorted(readings)), "or")
        raise Refusal("ambiguous", f"Is {quoted(text)} {either}? Write the month's name.")
    return readings.pop()


def _next_such(typed: str, now: datetime, *, day_first: bool) -> datetime:
    """Whatever was left unsaid (the day, week, month or year) is the next that puts the date in the future."""
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    starts = (today, today + timedelta(days=1), today + relativedelta(months=1), today + relativedelta(years=1))
    readings = [parser.parse(typed, default=start, dayfirst=day_first) for start in starts]
    return next((each for each in readings if each > now), readings[0]).astimezone(UTC).astimezone(now.tzinfo)


@cache
def timezones() -> tuple[str, ...]:
    return tuple(sorted(name for name in available_timezones() if "/" in name or name == "UTC"))


def read_timezone(text: str) -> str:
    """A zone's name, its city alone, or whole hours from UTC."""
    typed = fold(text).replace(" ", "_")
    if typed in ("utc", "gmt", "z"):
        return "UTC"
    if usual := next((zone for zone, names in _ZONE_NAMES.items() if typed.replace("_", "") in names), None):
        return usual
    if offset := _OFFSET.fullmatch(fold(text)):  # the Etc zones count westwards
        typed = f"etc/gmt{'-' if offset['sign'] == '+' else '+'}{int(offset['hours'])}"
    if exact := [name for name in timezones() if typed == fold(name)]:
        return exact[0]
    cities = [name for name in timezones() if typed == fold(name.rpartition("/")[2])]
    if len({ZoneInfo(name).utcoffset(datetime(2025, 1, 1)) for name in cities}) == 1:  # noqa: DTZ001
        return cities[0]
    if cities or any(fold(name).startswith(typed) for name in timezones()):
        return pick(typed, cities or timezones(), "time zone")
    near = get_close_matches(typed, {fold(name.rpartition("/")[2]) for name in timezones()}, 1, 0.8)
    hint = f"Did you mean {near[0].replace('_', ' ').title()}?" if near else "Try your nearest big city, or UTC+2."
    raise Refusal("not_found", f"I know no time zone called {quoted(text)}. {hint}")


def read_hours(text: str) -> tuple[time, time]:
    """`22-7`, `22:30 to 07:00` or `10pm-7am`."""
    typed = fold(text).removeprefix("from ").replace("midnight", "12am").replace("noon", "12pm")
    ends = [_HOUR.fullmatch(part) for part in re.split(r" ?(?:-|to|until|till) ?", typed)]
    unreadable = Refusal("unreadable", f"Quiet hours look like 22-7 or 10pm to 7am, not {quoted(text)}.")
    if len(ends) != 2 or ends[0] is None or ends[1] is None:
        raise unreadable
    if not ends[0]["half"] and not ends[1]["half"] and int(ends[1]["hour"]) < int(ends[0]["hour"]) <= 12:
        raise Refusal(
            "ambiguous", f"Does {quoted(text)} start in the morning or at night? Write 23-7, or use am and pm."
        )
    if (
        bool(ends[0]["half"]) != bool(ends[1]["half"])
        and 0 < int((ends[1] if ends[0]["half"] else ends[0])["hour"]) <= 12
    ):
        raise Refusal("ambiguous", f"Give both ends of {quoted(text)} an am or a pm.")
    try:
        start, end = _time(ends[0]), _time(ends[1])
    except ValueError:
        raise unreadable from None
    if start == end:
        raise Refusal("illegal", "Quiet hours must end at another time than they start.")
    return start, end


def _time(found: re.Match[str]) -> time:
    hour = int(found["hour"])
    if found["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(hour)
        hour = hour % 12 + 12 * (found["half"] == "p")
    return time(0 if hour == 24 else hour, int(found["minute"] or 0))
