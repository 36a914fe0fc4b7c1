# The Gaussian smearing that leaves the least of the excited states. The start is a point source, to one part in 10^4.
version: 1
ask:
  hadron: {question: "Which hadron?", default: proton}
request: |
  hadron: two-point of {hadron}; Gaussian smearing of width {width} with {steps} steps
vary:
  width: {from: 0.01, to: 5, start: 0.01}
  steps: {choices: [50]}            # more than 1.5 width^2
goal: {minimise: hadron.excited_fraction}
budget: {trials: 8, patience: 5}
