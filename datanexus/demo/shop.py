"""The retailer's database: seeded trade from the start of the year before last up to today."""

import sqlite3
from collections import defaultdict
from contextlib import closing
from datetime import date, timedelta
from itertools import accumulate, product
from pathlib import Path
from random import Random
from typing import NamedTuple

APPLICATION_ID = 0x444E5844
"""Marks the file as generated, and so as safe to replace."""

SURNAMES = "김이박최정강조윤장임한오서신권황"
GIVEN_NAMES = [first + second for first, second in product("민서지도하예수현유준태은", "준연우윤호진아빈영원희재")]
SALARIES = {"부장": 82, "과장": 63, "대리": 51, "주임": 42}
SEASON = (1.1, 1.0, 0.95, 1.0, 1.1, 0.95, 1.0, 1.0, 1.2, 1.0, 1.15, 1.3)
FOUNDING_CUSTOMERS = 500
NEW_FOR = timedelta(days=90)


class Goods(NamedTuple):
    code: int
    price: int
    cost: int


class Shopper(NamedTuple):
    number: int
    store: int
    vip: bool


def write_database(path: Path, today: date) -> None:
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        database.executescript("BEGIN;" + Path(__file__).with_suffix(".sql").read_text("utf-8"))
        for table, rows in Trade(database, today).simulate().items():
            database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
        database.execute("DELETE FROM TB_RETURN WHERE RTN_DT > ?", [str(today)])
        database.execute("ANALYZE")


def is_generated(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(72)[68:] == APPLICATION_ID.to_bytes(4)


class Trade:
    """Days are drawn in order from one seed, so tomorrow's database keeps today's orders."""

    def __init__(self, database: sqlite3.Connection, today: date) -> None:
        self.today = today
        self.random = Random(2024)
        self.rows: dict[str, list[tuple[object, ...]]] = defaultdict(list)
        self.departments = [code for (code,) in database.execute("SELECT DEPT_CD FROM TB_DEPT ORDER BY 1")]
        self.stores = database.execute("SELECT STORE_CD, RGN_CD, AREA_M2 FROM TB_STORE ORDER BY 1").fetchall()
        self.goods = [Goods(*row) for row in database.execute("SELECT PRD_CD, LIST_PRC, UNIT_COST FROM TB_PRODUCT")]
        self.popularity = list(accumulate(each.price**-0.6 for each in self.goods))
        self.names = [surname + given for surname, given in product(SURNAMES, GIVEN_NAMES)]
        self.random.shuffle(self.names)
        self.shoppers: list[Shopper] = []

    def simulate(self) -> dict[str, list[tuple[object, ...]]]:
        start = date(self.today.year - 2, 1, 1)
        for department in self.departments:
            self._staff(department, start)
        for _ in range(FOUNDING_CUSTOMERS):
            self._sign_up(start - timedelta(self.random.randint(1, 1500)))
        for elapsed in range((self.today - start).days + 1):
            self._trade_on(start + timedelta(elapsed), growth=1 + elapsed / 3000)
        return self.rows

    def _trade_on(self, day: date, growth: float) -> None:
        if self.random.random() < 0.7:
            self._sign_up(day)
        busy = SEASON[day.month - 1] * (1.35 if day.weekday() >= 5 else 1) * self.random.uniform(0.8, 1.2)
        for _ in range(round(14 * growth * busy)):
            self._order(day, self.random.choice(self.shoppers))
        if self.random.random() < 0.6:
            sender, receiver = (store[0] for store in self.random.sample(self.stores, 2))
            moved = self.random.choice(self.goods).code, self.random.randint(5, 40)
            self._add("TB_TRANSFER", str(day), sender, receiver, *moved)
        if day == self.today or (day + timedelta(1)).day == 1:
            for (store, _, area), goods in product(self.stores, self.goods):
                on_hand = round(self.random.uniform(2, 12) * area / goods.price**0.5)
                self.rows["TB_STOCK"].append((f"{day:%Y%m%d}", store, goods.code, on_hand))

    def _add(self, table: str, *cells: object) -> int:
        """Gives the new row's serial number."""
        number = len(self.rows[table]) + 1
        self.rows[table].append((number, *cells))
        return number

    def _staff(self, department: str, start: date) -> None:
        head = None
        for title in ["부장", *self.random.choices(list(SALARIES)[1:], k=self.random.randint(3, 9))]:
            hired = start + timedelta(self.random.randint(-3000, 700))
            salary = (SALARIES[title] + self.random.randint(-4, 6)) * 1_000_000
            number = self._add("TB_EMP", self.names.pop(), title, str(hired), salary, department, head)
            head = head or number

    def _sign_up(self, day: date) -> None:
        store, region, _ = self.random.choices(self.stores, [area for *_, area in self.stores])[0]
        vip, age = self.random.random() < 0.12, round(self.random.triangular(20, 74, 36))
        grade = "N" if self.today - day < NEW_FOR else "V" if vip else "R"
        person = self.random.choice("FFFMM"), age, f"{age // 10 * 10}대", f"010-0000-{len(self.names):04}"
        number = self._add("TB_CUST", self.names.pop(), grade, *person, str(day), region)
        self.shoppers += [Shopper(number, store, vip)] * (4 if vip else 1)

    def _order(self, day: date, shopper: Shopper) -> None:
        draw = self.random
        channel = draw.choice(("POS", "POS", "POS", "WEB", "APP", "APP"))
        shipped, cancelled = channel != "POS", draw.random() < 0.04
        status = "C" if cancelled else "S" if shipped and (self.today - day).days < 2 else "D"
        payment = draw.choice(("CARD", "CARD", "CARD", "EASY", "EASY" if shipped else "CASH"))
        store = shopper.store if draw.random() < 0.85 else draw.choice(self.stores)[0]
        fee = 3000 if shipped and not shopper.vip else 0
        order = self._add("TB_ORDER", str(day), status, channel, payment, fee, shopper.number, store)
        basket = dict.fromkeys(draw.choices(self.goods, cum_weights=self.popularity, k=draw.randint(1, 4)))
        for line, goods in enumerate(basket, 1):
            paid = self._sell(order, line, goods, shopper)
            if not cancelled and draw.random() < (0.045 if shipped else 0.02):
                returned = day + timedelta(draw.randint(1, 14))
                self._add("TB_RETURN", str(returned), draw.choice(("R1", "R1", "R1", "R2", "R3")), paid, order, line)

    def _sell(self, order: int, line: int, goods: Goods, shopper: Shopper) -> int:
        """Gives what the customer paid for the line."""
        quantity = 1 if goods.price > 50_000 else self.random.randint(1, 4)
        gross = goods.price * quantity
        discount = gross * (self.random.choice((0, 0, 0, 10, 15)) + (5 if shopper.vip else 0)) // 100
        allowance = gross // 10 if self.random.random() < 0.03 else 0
        amounts = goods.price, discount, allowance, goods.cost * quantity
        self.rows["TB_ORDER_LINE"].append((order, line, goods.code, quantity, *amounts))
        return gross - discount - allowance
