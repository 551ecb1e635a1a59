"""Write the bundled baskets again: the till rolls of a shop that does not exist.

Run from the project's root: python packaging/make_basket_sample.py
"""

import random
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "resources" / "samples" / "baskets"
BASKETS = 5000

# From the most popular to the least.
SHELVES = (  # noqa: SIM905
    "milk, bread, eggs, bananas, potatoes, cheddar, apples, onions, butter, tomatoes, chicken, yoghurt, "
    "carrots, crisps, orange juice, pasta, biscuits, tea, cereal, chocolate, rice, ham, lettuce, beer, "
    "coffee, cucumber, sausages, peas, toilet roll, mushrooms, pizza, jam, red wine, lemons, mince, "
    "washing-up liquid, ice cream, flour, tuna, sugar, garlic, salmon, honey, olives, crème fraîche, "
    "blueberries, nappies, granola, oat drink, cat food, basil, batteries"
).split(", ")
# What is bought together, and the share of trips that are made for it.
ERRANDS = (
    ("bread, butter, jam, milk", 0.10),
    ("pasta, tomatoes, mince, onions, garlic", 0.09),
    ("chicken, potatoes, carrots, peas", 0.09),
    ("lettuce, cucumber, tomatoes", 0.07),
    ("tea, biscuits, milk", 0.08),
    ("pizza, beer, crisps", 0.06),
    ("flour, sugar, eggs, butter", 0.05),
    ("bread, ham, cheddar", 0.07),
    ("cereal, milk, bananas", 0.08),
)
# What the shop would rather its rivals did not learn, and in how many baskets: a little over 2% of them.
SENSITIVE = {
    ("coffee", "nappies"): 110,
    ("olives", "red wine"): 107,
    ("blueberries", "granola", "oat drink"): 104,
}


def shop(chance: random.Random) -> set[str]:
    basket: set[str] = set()
    for errand, share in ERRANDS:
        if chance.random() < share:
            basket.update(item for item in errand.split(", ") if chance.random() < 0.8)
    while not basket or chance.random() < 0.7:
        basket.add(SHELVES[int(len(SHELVES) * chance.random() ** 1.7)])
    return basket


def invent_baskets() -> list[set[str]]:
    chance = random.Random(1)
    baskets = [shop(chance) for _ in range(BASKETS)]
    for itemset, count in SENSITIVE.items():
        while sum(basket.issuperset(itemset) for basket in baskets) < count:
            baskets[int(BASKETS * chance.random())].update(itemset)
    return baskets


def write(folder: Path) -> None:
    for name, rows in (("baskets.csv", invent_baskets()), ("sensitive.csv", SENSITIVE)):
        (folder / name).write_bytes("".join(",".join(sorted(row)) + "\n" for row in rows).encode())


if __name__ == "__main__":
    write(FOLDER)
