"""F4 logs and their comparison. They record and compare; they never judge."""

from goldgate.results.log import Log
from goldgate.results.reader import read_log
from goldgate.results.writer import write_log

__all__ = ["Log", "read_log", "write_log"]
