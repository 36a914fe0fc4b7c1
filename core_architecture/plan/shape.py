"""What every kind of source has. A sink may take the same shapes."""

from dataclasses import dataclass

Site = tuple[int, int, int, int]
ORIGIN: Site = (0, 0, 0, 0)


@dataclass(frozen=True)
class Shape:
    name: str
    local: bool
    """Whether it stands on one site. If not, it has only a time, and is not gauge invariant."""
    summed: bool = False
    """Whether each field is summed over the slice by itself, and so may have a momentum of its own."""

    def room(self, dims: Site) -> Site:
        """How many positions it can take along each direction."""
        return dims if self.local else (1, 1, 1, dims[3])
