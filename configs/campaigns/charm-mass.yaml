# The valence charm mass at which a hadron has a given mass.
version: 1
ask:
  hadron: {question: "Which hadron sets the charm mass?", default: eta_c}
  target: {question: "What is its mass, in lattice units or as in 2984 MeV?"}
request: |
  hadron: mass of {hadron}; Gaussian smearing of width 1.5 with 20 steps
vary:
  ensemble.masses.charm: {from: light + 0.15, to: light + 1.5}
goal: {match: hadron.energy, to: "{target}"}
budget: {trials: 6}
