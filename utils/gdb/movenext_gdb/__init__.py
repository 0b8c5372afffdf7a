"""The parts of async_bt.py. Start at commands.py."""
