"""Files of invented things with a known truth, for the tests and the benchmarks.

Things come in families that differ in little, as the tracks of an album do. Each source has its own ways of
writing them, and values stray into the wrong column. Words are made up, and as unevenly used as real ones.
"""

import csv
import random
import string
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, islice
from pathlib import Path
from typing import NamedTuple

from veilmatch.core.tables.write import write_csv
from veilmatch.resources import NAMES

Thing = dict[str, str]

_ONSETS = "b c d f g h l m n p r s t v w br ch cl cr fl gr pl sh sp st th tr".split()  # noqa: SIM905
_VOWELS = "a a e e e i i o o u ai ea ee ou y".split()  # noqa: SIM905
_CODAS = ["", "", "", "", "n", "r", "s", "t", "l", "d", "m", "ng", "ck", "st"]


class Chance(random.Random):
    def chance(self, share: float) -> bool:
        return self.random() < share

    def zipf(self, values: Sequence[str], flatness: float = 2) -> Callable[[], str]:
        weights = list(accumulate(1 / (rank + flatness) for rank in range(len(values))))
        return lambda: self.choices(values, cum_weights=weights)[0]

    def words(self, count: int, flatness: float = 2) -> Callable[[], str]:
        """The common ones are short."""
        return self.zipf(
            [self.word(1 if rank < 30 else self.choice((1, 2, 2, 2, 3))) for rank in range(count)], flatness
        )

    def word(self, syllables: int) -> str:
        starts = (self.choice(_ONSETS) + self.choice(_VOWELS) for _ in range(syllables))
        return ("".join(starts) + self.choice(_CODAS)).title()

    def phrase(self, word: Callable[[], str], *lengths: int) -> str:
        return " ".join(word() for _ in range(self.choice(lengths)))

    def people(self) -> Callable[[], str]:
        first, last = (self.zipf(_names(name), 30) for name in ("male", "surnames"))
        return lambda: f"{first()} {last()}"

    def code(self, pattern: str) -> str:
        alphabets = {"A": string.ascii_uppercase, "9": string.digits}
        return "".join(self.choice(alphabets.get(mark, mark)) for mark in pattern)


def _names(name_list: str) -> list[str]:
    lines = (NAMES / f"{name_list}.csv").read_text("utf-8").splitlines()
    return [row["name"].title() for row in csv.DictReader(lines)]


def _tracks(draw: Chance) -> Iterator[list[Thing]]:
    word, person = draw.words(20_000), draw.people()
    artist = draw.zipf(
        [person() if draw.chance(0.5) else draw.phrase(word, 1, 2, 2, 3) for _ in range(4000)], 40
    )
    language = draw.zipf(["English"] * 6 + ["German", "French", "Spanish", "Italian", "Finnish", "Polish"])
    while True:
        album = {"artist": artist(), "album": draw.phrase(word, 1, 2, 2, 3, 4, 5)}
        album |= {"year": str(2020 - int(draw.expovariate(1 / 14)) % 70), "language": language()}
        yield [
            {
                "number": str(number),
                "title": draw.phrase(word, 1, 2, 2, 3, 3, 4, 5, 7) + " (live)" * draw.chance(0.04),
                "length": str(int(draw.lognormvariate(5.4, 0.35))),
                **album,
            }
            for number in draw.sample(range(1, 16), draw.choice((1, 1, 1, 1, 1, 2, 2, 3, 8)))
        ]


def _restyle_track(track: Thing, source: int, draw: Chance) -> None:
    seconds, year = int(track["length"]), track["year"]
    minutes, rest = divmod(seconds, 60)
    lengths = (
        f"{minutes}:{rest:02}",
        str(seconds),
        f"{seconds / 60:.3f}",
        f"{seconds}000",
        f"{minutes}m {rest}s",
    )
    track["length"], track["year"] = lengths[source], (year, year[2:], f"'{year[2:]}", year, year)[source]
    if source == 1:
        _move(track, "artist", "title", "{value} - {target}")
        track["language"] = track["language"][:3] + "."
    elif source == 2:
        _move(track, "album", "title", "{target} - {value}")
    elif source == 3:
        track["title"] = f"{int(track['number']):03}-{track['title']}"
        track["album"] += f" ({year})"
    if source == 3 and draw.chance(0.15):
        track["number"] = draw.choice("AB") + track["number"]
    for column in ("artist", "album", "year", "length"):
        if draw.chance(0.07):
            track[column] = ("", "", "null", "[unknown]", "unk.")[source]
    track["catalogue"] = draw.code(
        ("9999999", "MBox9999999-HH", "9999999AA-99", "999999-A999", "99999999")[source]
    )


def _products(draw: Chance) -> Iterator[list[Thing]]:
    word, brand, sort = draw.words(3000), draw.words(400, 4), draw.words(80, 4)
    colour = draw.zipf(["black", "white", "silver", "blue", "red", "grey", "green", "pink"])
    while True:
        maker, category, stem = brand(), sort(), draw.code(draw.choice(("AA-99", "AAA9", "A99", "999A")))
        line, price, unit = (
            draw.phrase(word, 2, 3, 4, 5, 6),
            draw.lognormvariate(4, 1),
            draw.choice(("GB", "in", "ml")),
        )
        sizes = draw.sample((2, 4, 8, 16, 24, 32, 64, 128, 250, 500), draw.choice((1, 1, 1, 2, 2, 3, 4)))
        yield [
            {
                "name": f"{line} {category} {size} {unit} {colour()}",
                "category": category,
                "brand": maker,
                "model": stem + draw.code("99A"),
                "price": f"{price * size**0.3:.2f}",
            }
            for size in sizes
        ]


def _restyle_product(product: Thing, source: int, draw: Chance) -> None:
    price = float(product["price"]) * (draw.uniform(0.85, 1.15) if draw.chance(0.7) else 1)
    product["price"] = ("{:.2f}", "${:.2f}", "{:.0f}.99", "{:.2f} USD", "{:.1f}")[source].format(price)
    if source % 2:
        product["name"] = f"{product['brand']} {product['name']}".replace(" GB", "GB").replace(" in ", '" ')
        product["model"] = product["model"].replace("-", "").lower()
    if draw.chance(0.3):
        product["name"] += draw.choice((" new", " retail pack", " with warranty", " free delivery"))
    for column in ("brand", "model", "category"):
        if draw.chance(0.25):
            _move(product, column, "name", "{target} {value}")


def _premises(draw: Chance) -> Iterator[list[Thing]]:
    word, street, town, person = draw.words(8000, 10), draw.words(1500, 10), draw.words(60), draw.people()
    trade = draw.zipf(
        ["Restaurant", "Centre", "Market", "Company", "Academy", "Pharmacy", "Services", "Garage"]
    )

    def name() -> str:
        return f"{person() if draw.chance(0.2) else draw.phrase(word, 1, 2, 2, 3)} {trade()}"

    def place() -> Thing:
        city, road = town(), street()
        address = f"{int(draw.lognormvariate(5, 1.5)) + 1} {road} {draw.choice(('Street', 'Road', 'Avenue'))}"
        return {"address": address, "city": city, "zip": str(10_000 + sum(city.encode()) * 70 + len(road))}

    while True:
        chain, building, size = name(), place(), draw.choice((2, 2, 3, 4, 9))
        if draw.chance(0.8):
            family = [{"name": chain, **building}]
        elif draw.chance(0.5):
            family = [{"name": chain, **place()} for _ in range(size)]
        else:
            family = [{"name": name(), **building} for _ in range(size)]
        yield [each | {"phone": draw.code("2999999999")} for each in family]


def _restyle_premises(site: Thing, source: int, draw: Chance) -> None:
    phone = draw.code("2999999999") if draw.chance(0.1) else site["phone"]
    site["phone"] = ("{}{}{}", "({}) {}-{}", "{}-{}-{}", "{} {} {}", "")[source].format(
        phone[:3], phone[3:6], phone[6:]
    )
    if source % 2:
        site["name"] = site["name"].upper().replace("CENTRE", "CTR").replace(
            "COMPANY", "CO"
        ) + " LTD" * draw.chance(0.4)
        site["address"] = site["address"].replace("Street", "St.").replace("Avenue", "Av")
    if source == 2 and draw.chance(0.5):
        _move(site, "city", "address", "{target}, {value}")


def _papers(draw: Chance) -> Iterator[list[Thing]]:
    word, person = draw.words(8000), draw.people()
    venue = draw.zipf([f"Journal of {draw.phrase(word, 2, 3, 4)}" for _ in range(40)])
    while True:
        team, topic, year = (
            [person() for _ in range(5)],
            draw.phrase(word, 2, 3, 4),
            draw.randrange(1990, 2020),
        )
        yield [
            {
                "title": f"{draw.phrase(word, 2, 3, 4, 6)} {topic}".capitalize(),
                "authors": ", ".join(team[:1] + draw.sample(team[1:], draw.randrange(4))),
                "venue": venue(),
                "year": str(year + draw.randrange(3)),
            }
            for _ in range(draw.choice((1, 1, 1, 2, 2, 4)))
        ]


def _restyle_paper(paper: Thing, source: int, draw: Chance) -> None:
    authors = [author.split() for author in paper["authors"].split(", ")]
    style = ("{0} {1}", "{0[0]} {1}", "{1}, {0[0]}.", "{0} {1}", "{1} {0[0]}")[source]
    paper["authors"] = ", ".join(style.format(*author) for author in authors)
    if source % 2:
        paper["venue"] = " ".join(word[:4] for word in paper["venue"].split() if word != "of")
    for column in ("authors", "venue", "year"):
        if draw.chance(0.3):
            _move(paper, column, "title", "{target} {value}")


def _offers(draw: Chance) -> Iterator[list[Thing]]:
    """Products as shops list them: no column for the model, and a description in each shop's own words."""
    word = draw.words(2000)
    for family in _products(draw):
        features = [word().lower() for _ in range(30)]
        yield [
            {
                "title": f"{each['brand']} {each['name']} {each['model']}",
                "description": " ".join(features),
                "manufacturer": each["brand"],
                "price": each["price"],
            }
            for each in family
        ]


def _restyle_offer(offer: Thing, source: int, draw: Chance) -> None:
    brand, *words, model = offer["title"].split()
    words = [word for word in words if draw.chance(0.85)]
    model = model.replace("-", "") if source % 2 else model
    offer["title"] = " ".join([brand, model, *words] if source % 2 else [brand, *words, "-", model])
    features = draw.sample(offer["description"].split(), draw.choice((0, 3, 8, 20)))
    offer["description"] = " ".join([brand, model] * draw.chance(0.4) + features)
    offer["price"] = f"${float(offer['price']) * draw.uniform(0.8, 1.2):.2f}" * draw.chance(0.6)
    if draw.chance(0.4):
        offer["manufacturer"] = ""


def _wines(draw: Chance) -> Iterator[list[Thing]]:
    word, region, grape, person = draw.words(6000, 20), draw.words(90), draw.words(30), draw.people()
    while True:
        maker = person() if draw.chance(0.3) else f"{draw.choice(('Domaine', 'Bodega', 'Villa'))} {word()}"
        origin, labels = (
            region(),
            [f"{draw.phrase(word, 1, 2, 3)} {grape()}" for _ in range(draw.randint(1, 4))],
        )
        yield [
            {
                "wine": label,
                "producer": maker,
                "vintage": str(year),
                "origin": origin,
                "abv": str(draw.randrange(110, 150) / 10),
                "lot": draw.code("A9999"),
            }
            for label in labels
            for year in draw.sample(range(2000, 2022), draw.choice((1, 1, 1, 2)))
        ]


def _restyle_wine(wine: Thing, source: int, draw: Chance) -> None:
    wine["abv"] = (wine["abv"], wine["abv"] + "%", wine["abv"].replace(".", ",") + " % vol")[source % 3]
    if source in (1, 4):
        _move(wine, "producer", "wine", "{value} {target}")
    if source > 1 and draw.chance(0.6):
        _move(wine, "vintage", "wine", "{target} {value}")
    if draw.chance(0.4):
        wine["lot"] = ""


class Sort(NamedTuple):
    families: Callable[[Chance], Iterator[list[Thing]]]
    restyle: Callable[[Thing, int, Chance], None]  # In the ways of one of five sources.


SORTS = {
    "tracks": Sort(_tracks, _restyle_track),
    "products": Sort(_products, _restyle_product),
    "premises": Sort(_premises, _restyle_premises),
    "papers": Sort(_papers, _restyle_paper),
    "offers": Sort(_offers, _restyle_offer),
    "wines": Sort(_wines, _restyle_wine),
}
STYLES = 5


def _move(thing: Thing, column: str, target: str, pattern: str) -> None:
    thing[target], thing[column] = pattern.format(value=thing[column], target=thing[target]), ""


def _spoil(thing: Thing, dirt: float, draw: Chance) -> list[str]:
    values = [_spoil_value(value, dirt, draw) if value else "" for value in thing.values()]
    at = draw.randrange(len(values) - 1)
    if draw.chance(0.06 * dirt):
        other = draw.randrange(len(values))
        values[at], values[other] = values[other], values[at]
    elif draw.chance(0.04 * dirt):
        values[at:] = ["", *values[at:-1]]
    return values


def _spoil_value(value: str, dirt: float, draw: Chance) -> str:
    if draw.chance(0.06 * dirt):
        return ""
    words = value.split()
    at = draw.randrange(len(words))
    if len(words) > 1 and draw.chance(0.15 * dirt):
        words = draw.choice(
            (
                words[at:] + words[:at],
                words[:at] + words[at + 1 :],
                [*words[:at], words[at][:3] + ".", *words[at + 1 :]],
            )
        )
    value = " ".join(words)
    if draw.chance(min(0.012 * len(value), 0.25) * dirt):
        at = draw.randrange(len(value))
        slip = draw.choice(string.digits if value[at].isdigit() else string.ascii_lowercase)
        value = value[:at] + draw.choice(("", slip, slip + value[at])) + value[at + 1 :]
    return value


def write_things(
    folder: Path,
    sort: str,
    count: int,
    files: int,
    dirt: float = 1.0,
    kin: float = 1.0,
    most_rows: int = STYLES,
    seed: int = 0,
) -> list[Path]:
    """Writes the files, which it returns, and truth.csv. Half of the `count` things have only one row.

    Several files each have a thing once at most. One file mixes the ways of all the sources,
    in up to `most_rows` rows for a thing.
    The share `kin` of the families are whole, and the rest have one member.
    """
    draw, (families, restyle) = Chance(seed), SORTS[sort]
    kept = (family if draw.chance(kin) else family[:1] for family in families(draw))
    things = list(islice((thing for family in kept for thing in family), count))
    styles = files if files > 1 else most_rows
    rows: list[list[tuple[int, list[str]]]] = [[] for _ in range(files)]
    for number, thing in enumerate(things):
        for source in draw.sample(range(styles), 1 if draw.chance(0.5) else draw.randint(2, styles)):
            written = dict(thing)
            restyle(written, source % STYLES, draw)
            rows[source % files].append((number, _spoil(written, dirt, draw)))
    folder.mkdir(parents=True, exist_ok=True)
    paths, truth = [folder / f"source_{side + 1}.csv" for side in range(files)], []
    for path, own in zip(paths, rows, strict=True):
        draw.shuffle(own)
        write_csv(path, ["id", *written], ([f"r{row}", *values] for row, (_, values) in enumerate(own)))
        truth += [(path.stem, f"r{row}", str(number)) for row, (number, _) in enumerate(own)]
    write_csv(folder / "truth.csv", ["source", "id", "person"], truth)
    return paths
