import argparse

from r_reference.calibration import formulas, intervals, pools, small_tables

#: Each part, and the number of tables behind each of its figures in the manual.
PARTS = {
    "pools": (pools.tables, 3000),
    "level": (pools.level_tables, 30_000),
    "small": (small_tables.tables, 10_000),
    "intervals": (intervals.tables, 10_000),
    "formulas": (formulas.tables, 10_000),
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure error rates and coverage, in percent.")
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--tables", type=int, help="for each figure; by default as in the manual")
    options = parser.parse_args()
    simulate, count = PARTS[options.part]
    for title, shares in simulate(options.tables or count).items():
        print(f"{title}\n\n{(100 * shares).round(1).to_string()}\n")


if __name__ == "__main__":
    main()
