"""Worker processes that may crash or hang without harm to the run, and that never outlive it.

The pools of ``concurrent.futures``, loky and Pebble do not fit. The first two lose every task when
one worker dies, and have no time limit. Pebble limits a whole task by the clock, where a verdict
needs a limit on the processor time of each call, and off Linux it imports the caller's script
again. None of them ends a busy worker when the parent is killed.
"""
