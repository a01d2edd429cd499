"""Hack-man (riddles.io, version 1): two players race for snippets in a maze of bugs."""
