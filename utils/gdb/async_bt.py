"""gdb's commands for async functions. They read only memory and debug information.

Load them with `source PREFIX/share/movenext/gdb/async_bt.py`.
"""
import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(os.path.expanduser(__file__))))
try:
    from movenext_gdb.commands import add_commands
finally:
    del sys.path[0]

add_commands()
