"""One random program: a namespace with a function `entry`, which the batch's `main` runs."""
from dataclasses import dataclass

from addresses import write_addresses
from dice import Dice
from dual import render
from functions import write_functions

KINDS = ("addresses", "flow")


@dataclass(frozen=True)
class Program:
    seed: int
    kind: str
    source: str
    twin: str


def generate(seed: int, kind: str, size: int) -> Program:
    """The same arguments always give the same program."""
    dice = Dice(seed)
    code, has_finally = (write_functions(dice, size) if kind == "flow"
                         else (write_addresses(dice), False))
    # When an exception dies is left open if a [[finally]] replaces it.
    traces_errors = str(not has_finally).lower()
    text = (f"namespace seed_{seed} {{\n{code}"
            f"const Program program({seed}u, {traces_errors}, entry);\n}}\n")
    return Program(seed, kind, render(text, twin=False), render(text, twin=True))
