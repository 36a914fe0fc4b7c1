name: Q4x16_hyp
dims: [4, 4, 12, 16]
t_boundary: antiperiodic
csw: 1.160920226
link_smearing: {kind: hyp, steps: 1}
masses: {light: -0.12, strange: -0.02, charm: 0.4159, bottom: 1.5}
gauge_file: ../gauge/Q4x16_{cfg}.lime
configs: [100]
