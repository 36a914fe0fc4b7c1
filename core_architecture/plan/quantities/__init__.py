"""From a head such as `decay constant of pion` to the correlators that it needs. The kinds declare the heads."""
