"""How many hands wrote a text, where they change, and whether labelled parts differ."""
