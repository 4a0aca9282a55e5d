# An instructor's commands.
