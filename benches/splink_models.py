"""Splink, with comparisons, blocking rules and training steps chosen for each table."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

Row = Sequence[str]


@dataclass
class Setup:
    comparisons: list[Any]
    #: Which pairs are compared. Each is a list of columns that must be equal, or SQL.
    blocking: list[Any]
    #: Rules that only matches pass, to estimate how many there are.
    certain: list[Any]
    #: For each round of EM, the pairs that it runs on.
    training: list[Any]


def setup(name: str) -> Setup:
    import splink.comparison_library as cl

    def exact(column: str) -> Any:
        return cl.ExactMatch(column).configure(term_frequency_adjustments=True)

    def typed(column: str) -> Any:
        return cl.DamerauLevenshteinAtThresholds(column, [1, 2]).configure(
            term_frequency_adjustments=True
        )

    def steps(column: str, conditions: list[str]) -> Any:
        null = {"sql_condition": f"{column}_l IS NULL OR {column}_r IS NULL", "is_null_level": True}
        levels = [null, *({"sql_condition": sql} for sql in [*conditions, "ELSE"])]
        return {"output_column_name": column, "comparison_levels": levels}

    names, born = ["first_name", "surname"], cl.DateOfBirthComparison("dob", input_is_string=True)
    if name == "fake-1000":
        return Setup(
            [
                cl.ForenameSurnameComparison(*names),
                born,
                exact("city"),
                cl.EmailComparison("email"),
            ],
            [["first_name"], ["surname"], ["dob"], ["email"], ["city"]],
            [[*names, "dob"], ["email"]],
            [names, ["dob"], ["email"]],
        )
    if name == "people":
        return Setup(
            [
                *map(cl.NameComparison, names),
                born,
                typed("street"),
                exact("postcode"),
                cl.LevenshteinAtThresholds("email", 2),
            ],
            [["email"], ["surname", "dob"], ["first_name", "dob"], [*names, "postcode"]],
            [["email"]],
            [["email"], [*names, "dob"]],
        )
    if name == "transactions":
        ratio, lag = "abs(amount_l::DOUBLE / amount_r::DOUBLE - 1)", "date_r::DATE - date_l::DATE"
        near = "r.date::DATE - l.date::DATE BETWEEN 0 AND 21"
        return Setup(
            [
                steps(
                    "amount",
                    [
                        "amount_l = amount_r",
                        *(f"{ratio} < {most}" for most in (0.01, 0.03, 0.1, 0.3)),
                    ],
                ),
                cl.LevenshteinAtThresholds("memo", [2, 6, 10]),
                steps("date", [f"{lag} BETWEEN 0 AND {days}" for days in (2, 6, 10, 30)]),
            ],
            [
                ["memo"],
                ["amount"],
                ["substr(memo, 1, 9)"],
                f"substr(l.memo, 1, 3) = substr(r.memo, 1, 3) AND {near} AND l.amount::DOUBLE / r.amount::DOUBLE BETWEEN 0.85 AND 1.15",
            ],
            [],
            [["memo"], ["amount"]],
        )
    names = ["given_name", "surname"]
    born = cl.DateOfBirthComparison("date_of_birth", input_is_string=True, datetime_format="%Y%m%d")
    return Setup(
        [
            *map(cl.NameComparison, names),
            born,
            typed("soc_sec_id"),
            exact("street_number"),
            typed("postcode"),
        ],
        [[column] for column in (*names, "date_of_birth", "soc_sec_id", "postcode")],
        [["soc_sec_id"], [*names, "date_of_birth"]],
        [["date_of_birth"], ["postcode"]],
    )


def frame(columns: Row, rows: Sequence[Row]) -> Any:
    """A table as Splink takes it, with NULL for a blank."""
    import pyarrow as pa

    values = {column: [row[at] or None for row in rows] for at, column in enumerate(columns)}
    return pa.table(values | {"unique_id": range(1, len(rows) + 1)})


def link(name: str, tables: Sequence[Any], threads: int = 1) -> list[tuple[int, int]]:
    """For one frame, each row with its cluster; for two, each of the first with its best partner.

    Rows are numbered from 1 in each table, and a match takes a probability of 0.5.
    """
    import duckdb
    from splink import DuckDBAPI, Linker, SettingsCreator, block_on

    def rules(specifications: list[Any]) -> list[Any]:
        return [it if isinstance(it, str) else block_on(*it) for it in specifications]

    chosen, api = setup(name), DuckDBAPI(duckdb.connect(config={"threads": threads}))
    frames = [
        api.register(table, dataset_display_name=side)
        for side, table in zip("ab", tables, strict=False)
    ]
    settings = SettingsCreator(
        link_type="dedupe_only" if len(tables) == 1 else "link_only",
        comparisons=chosen.comparisons,
        blocking_rules_to_generate_predictions=rules(chosen.blocking),
        probability_two_random_records_match=1 / len(tables[0]),
    )
    linker = Linker(frames, settings, log_level=logging.ERROR)
    if chosen.certain:
        linker.training.estimate_probability_two_random_records_match(rules(chosen.certain), 0.8)
    linker.training.estimate_u_using_random_sampling(max_pairs=1e6, seed=1)
    for rule in rules(chosen.training):
        linker.training.estimate_parameters_using_expectation_maximisation(rule)
    pairs = linker.inference.predict(threshold_match_probability=0.5)
    if len(tables) == 1:
        found = linker.clustering.cluster_pairwise_predictions_at_threshold(pairs, 0.5)
        return found.as_duckdbpyrelation().select("unique_id, cluster_id").fetchall()
    best = "unique_id_l, arg_max(unique_id_r, match_weight)"
    return pairs.as_duckdbpyrelation().aggregate(best).fetchall()
