"""Prints a seeded document whose strings are full of what could mislead the search for element boundaries."""

import json
import random

random.seed(1)
elements = [
    {
        "s": "".join(random.choices('a\\"]},[{é', k=random.randrange(90))),
        "o": {"n": random.choice([i, i / 7, 10**22 + i, None])},
    }
    for i in range(4000)
]
print(json.dumps({"x": {"d": [1]}, "d": elements, "z": [1]}))
