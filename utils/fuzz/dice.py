"""The random choices of one program."""
import random
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Uses only `random()`, whose sequence for a seed is the same in every Python version."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed).random
        self._serial = 0

    def chance(self, probability: float) -> bool:
        return self._random() < probability

    def between(self, low: int, high: int) -> int:
        return low + int(self._random() * (high - low + 1))

    def pick(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]

    def weighted(self, *options: tuple[float, T]) -> T:
        """Picks from (weight, option) pairs. A weight of 0 rules an option out."""
        possible = [pair for pair in options if pair[0]]
        left = self._random() * sum(weight for weight, _ in possible)
        for weight, option in possible:
            left -= weight
            if left < 0:
                return option
        return possible[-1][1]

    def call(self, *forms: tuple[float, Callable[[], T]]) -> T:
        """Calls one of several weighted functions."""
        return self.weighted(*forms)()

    def serial(self) -> int:
        """A number that this program has not used yet."""
        self._serial += 1
        return self._serial
