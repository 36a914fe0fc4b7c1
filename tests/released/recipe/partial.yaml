measurements:
  - name: proton
    kind: two_point
    source: {operators: ["(u C g5 d) u"], positions: [[0, 0, 0, 0], [1, 2, 3, 6]]}
    sink: {operators: ["(u C g5 d) u"]}
  - name: charge
    kind: three_point
    source: {operators: ["(u C g5 d) u"], positions: [[0, 0, 0, 0], [1, 2, 3, 6]]}
    sink: {operators: ["(u C g5 d) u"]}
    currents: [ubar Vt u]
    t_seq: [2, 4]
    reduce: {source: mean}
