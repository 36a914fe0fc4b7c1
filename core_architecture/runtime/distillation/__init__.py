"""Distillation: V(t), tau(t, t0) = V(t)^dag S V(t0), the elementals, and their contraction.

block.py        a rank's part of the lattice, and covariant steps within a slice
shelf.py        arrays that are kept beside the results, each with its record and checksum
space.py        those of one set of vectors
elementals.py   the vectors, summed over a slice as an operator has them
laplacian.py    the checks of eigenvectors
foreign.py      a group's own files
solves.py       all that needs QUDA
correlators.py  from the kept arrays to a measurement
__main__.py     the same, in a job that needs no QUDA
"""
