"""The literals, calls and scopes of source code, which is parsed and never run."""
