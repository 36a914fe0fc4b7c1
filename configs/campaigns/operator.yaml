# An interpolator with fewer excited states than the catalogue's, for a hadron at a given momentum.
version: 1
ask:
  hadron: {question: "Which hadron?", default: pion}
  target: {question: "At which momentum, in units of 2 pi / L?", default: "(0,0,1)"}
request: |
  hadron: two-point of {operator}; momentum {target}
vary:
  operator: {operator: "an interpolator for the {hadron} at momentum {target}", start: ["{hadron}"]}
goal: {minimise: hadron.excited_fraction}
share: [propagators]
budget: {trials: 12, patience: 8}
