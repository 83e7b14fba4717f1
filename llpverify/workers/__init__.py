"""The one way to run other people's code: in processes that may crash or hang without harm.

The pools of ``concurrent.futures``, loky and Pebble do not fit. The first two lose every task when
one worker dies, and have no time limit. Pebble limits a whole task by the wall clock, where a
verdict needs a limit on each call that a busy machine does not reach, and off Linux it imports the
caller's script again. None of them ends a busy worker when the parent is killed.
"""
