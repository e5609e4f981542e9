"""The pool readers of the release that wrote version 1 of the lock. What they find must never change.

An allowance of that version names its question by the id or number that these readers gave it.
"""
