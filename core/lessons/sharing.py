"""Three ways to wire a colour picture to a layer of the same width and height."""

from dataclasses import dataclass

CHANNELS = 3
BYTES_PER_WEIGHT = 4


@dataclass(frozen=True)
class Wiring:
    name: str
    local: bool  # each neuron looks only at a field around its own place
    shared: bool  # all neurons use the same weights

    def factors(self, side: int, field: int) -> tuple[int, int]:
        """How many weights one neuron uses, and how many such sets there are."""
        return (field if self.local else side) ** 2 * CHANNELS, 1 if self.shared else side**2

    def weights(self, side: int, field: int) -> int:
        each, sets = self.factors(side, field)
        return each * sets

    def wires(self, neuron: int, length: int, field: int) -> list[tuple[int, int]]:
        """Along one row of `length` pixels: each pixel that a neuron looks at, and the number of that weight."""
        first, reach = (neuron - field // 2, field) if self.local else (0, length)
        offset = 0 if self.shared else neuron * reach
        return [(first + step, offset + step) for step in range(reach) if 0 <= first + step < length]


WIRINGS = (Wiring("Fully connected", False, False), Wiring("Local", True, False), Wiring("Shared", True, True))
