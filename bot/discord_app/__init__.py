"""The Discord front end. `serve`, `health` and `doctor` each hold the command of that name; the rest is internal."""
