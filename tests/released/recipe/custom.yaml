measurements:
  - {name: pion, kind: two_point, source: {operators: [dbar g5 u]}, sink: {operators: [dbar g5 u]}}
  - name: density
    kind: custom
    description: The squared norm of the light propagator on each time slice
    propagators: [light]
    per_time_slice: true
