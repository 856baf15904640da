"""Attaching a debugger to a game in another process: `listener` is the game's end, `remote_target` the studio's."""
