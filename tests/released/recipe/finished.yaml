request: Every kind of measurement
quarks: {strange: 0.9}
measurements:
  - name: pion
    kind: two_point
    source: {operators: [dbar g5 u], positions: {random: 1, seed: 3}, shift_seed: 5}
    sink: {operators: [dbar g5 u]}
    momenta: [[0, 0, 0], [0, 0, 1]]
  - name: quasi
    kind: three_point
    source: {operators: [dbar g5 u], positions: {random: 1, seed: 3}, shift_seed: 5}
    sink:
      operators: [dbar g5 u]
      smearing: {width: 1, steps: 3, boost: [0, 0, 0.5], links: {kind: ape, alpha: 0.5, directions: spatial}}
    currents: [ubar gt W u]
    line: {paths: ["0", +1z], links: {kind: hyp}}
    t_seq: [3]
  - name: wall
    kind: two_point
    source: {operators: [sbar g5 s], shape: wall, positions: {grid: [1, 1, 1, 1], origin: [0, 0, 0, 2]}}
    sink: {operators: [sbar g5 s], shape: wall}
    gauge_fixing: {gauge: coulomb}
  - {name: fixing, kind: gauge_condition, gauge_fixing: {gauge: coulomb}}
  - {name: loops, kind: wilson_loop, R: [1, 2], T: [1, 2]}
  - {name: plaquette, kind: plaquette}
  - {name: polyakov, kind: polyakov_loop}
  - {name: flow, kind: flow, step: 0.02, steps: 2}
