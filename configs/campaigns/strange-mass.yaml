# The valence strange mass at which a hadron has a given mass.
version: 1
ask:
  hadron: {question: "Which hadron sets the strange mass?", default: eta_s}
  target: {question: "What is its mass, in lattice units or as in 689 MeV?"}
request: |
  hadron: mass of {hadron}; Gaussian smearing of width 1.5 with 20 steps
vary:
  ensemble.masses.strange: {from: light + 0.01, to: light + 0.5}
goal: {match: hadron.energy, to: "{target}"}
budget: {trials: 6}
