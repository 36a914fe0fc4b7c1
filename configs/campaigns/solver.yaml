# The quickest settings of the solver. Every trial is held to the ensemble's tolerance, by its true residual.
version: 1
ask:
  hadron: {question: "The quarks of which hadron are solved for?", default: pion}
request: |
  hadron: two-point of {hadron}
vary:
  cluster.mrhs: {choices: [1, 2, 3, 4, 6, 12], start: 1}
  cluster.multigrid: {choices: [false, true], start: false}     # with the ensemble's blocks, if it has any
goal: {minimise: seconds}
budget: {trials: 8}
