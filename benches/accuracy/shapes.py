"""Tables of the shapes that break topic models: templates, logs and e-mails."""

import random
import uuid
from collections.abc import Callable, Sequence

from .. import data

# A row's class and its text.
Row = tuple[str, str]

SIGNATURES = (
    "Best regards,\nDana Whitlock\nSenior Account Manager, Northgate Logistics Ltd\nTel. 020 7946 0321",
    "Sent from my phone, so please excuse any typos and the brevity of this message.",
    (
        "Priya Raman | Office of the Registrar | Elmfield College. Please consider the environment"
        " before printing this e-mail."
    ),
)
LOG = """Accepted password for {user} from {ip} port {n}
Failed password for {user} from {ip} port {n}
Session opened for user {user}
Session closed for user {user}
Connection to {host} timed out after {n} ms
Connection to {host} established in {n} ms
Worker {n} started
Worker {n} stopped
GET /api/v2/orders/{n} returned {n} in {n}ms
Cache miss for key {id}
Cache hit for key {id}
Disk usage on {host} reached {n}%
Retrying job {id}, attempt {n} of {n}
Job {id} completed in {n} s
Service {service} is healthy
Service {service} is not responding
Order {n} has shipped to {city}
Payment {id} was declined by the issuer
Certificate for {host} expires in {n} days
Could not write block blk_{n} to /data/{n}/current: no space left on device"""
FILLERS = {
    "user": "alice bob carol dmitri erin farouk grace hiro ines mark root admin",
    "host": "db-01 db-02 web-17 cache3 atlas borealis kestrel",
    "service": "billing search gateway inventory mail auth",
    "city": "Leeds Porto Austin Osaka Lyon Perth Quito Turin Denver Bergen",
}


def real(name: str, size: int | None = None) -> list[Row]:
    parts = (line.partition("\t") for line in data.lines(f"tables/{name}.tsv", size))
    return [(label, text) for label, _, text in parts]


def filled(template: str, draw: random.Random) -> str:
    """A template with a random value at each `{kind}`."""
    makers: dict[str, Callable[[], object]] = {
        "n": lambda: draw.randrange(10 ** draw.randint(1, 6)),
        "id": lambda: uuid.UUID(int=draw.getrandbits(128)),
        "ip": lambda: ".".join(str(draw.randrange(256)) for _ in range(4)),
        "time": lambda: (
            f"2026-03-{draw.randint(1, 28):02}T{draw.randrange(24):02}:{draw.randrange(60):02}:07Z"
        ),
        "level": lambda: draw.choice(("INFO", "WARN", "DEBUG")),
    }
    start, *parts = template.split("{")
    for kind, _, rest in (part.partition("}") for part in parts):
        start += f"{makers[kind]() if kind in makers else draw.choice(FILLERS[kind].split())}{rest}"
    return start


def templated(templates: Sequence[str], each: int) -> list[Row]:
    draw = random.Random(0)
    return [(template, filled(template, draw)) for _ in range(each) for template in templates]


def log(size: int) -> list[Row]:
    """Twenty templates, of which the first is twenty times as common as the last."""
    draw, templates = random.Random(0), LOG.splitlines()
    chosen = draw.choices(templates, [1 / rank for rank in range(1, 21)], k=size)
    return [(template, filled("{time} {level} " + template, draw)) for template in chosen]


def six_intents() -> list[Row]:
    rows = real("banking")
    chosen = sorted({label for label, _ in rows})[::13]
    return [row for row in rows if row[0] in chosen]


def signed(rows: Sequence[Row]) -> list[Row]:
    draw = random.Random(0)
    return [(label, f"{text}\n\n{draw.choice(SIGNATURES)}") for label, text in rows]


def long_rows(size: int) -> list[Row]:
    """Each row has six questions of one intent, among six sentences on anything."""
    draw, rows = random.Random(0), real("banking")
    labels = sorted({label for label, _ in rows})[::6]
    texts = {label: [text for own, text in rows if own == label] for label in labels}
    prose = list(data.lines(data.SENTENCES, 6 * size))

    def row(label: str) -> Row:
        parts = draw.sample(texts[label], 6) + [prose.pop() for _ in range(6)]
        return label, " ".join(draw.sample(parts, len(parts)))

    return [row(draw.choice(labels)) for _ in range(size)]


EVENTS = ("started", "stopped", "connected to the broker", "disconnected from the broker")
SHAPES: dict[str, Callable[[], list[Row]]] = {
    "Two requests with numbers": lambda: templated(
        ("Where is my order {n}?", "Please reset the password for user {n}"), 300
    ),
    "One log line": lambda: templated(("Connection to host timed out after {n} ms",), 2000),
    "Four events of a worker": lambda: templated(
        ["{time} worker {n} " + event for event in EVENTS], 150
    ),
    "Twenty log templates": lambda: log(50_000),
    "Six intents of banking": six_intents,
    "The same with signatures": lambda: signed(six_intents()),
    "Rows of twelve sentences": lambda: long_rows(1000),
}
